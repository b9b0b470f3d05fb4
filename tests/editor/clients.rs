//! The server with a real editor, and the package for another.

use std::path::Path;

use crate::sandbox::{ROOT, Run, Sandbox, project_file};
use crate::{CEILING, SCHOOL_SIGNS};

#[test]
fn neovim_shows_a_refutation_and_fixes_it() {
    let sandbox =
        Sandbox::with("signs.basl", SCHOOL_SIGNS.replace("(POS, POS)", "/* é𝄞 */ (POS, POS)"));
    sandbox.write(
        "user.spad",
        "import \"signs.basl\";\nprocess   P(Signs);\nP(POS) -> P(NEG);\ninit P(POS);\nbad zero = P(ZERO);\n",
    );
    sandbox.write("ceiling.basl", CEILING);
    sandbox.write("session.lua", include_str!("neovim.lua"));
    sandbox.write("basl.lua", project_file("editors/neovim/basl.lua"));
    let mut command = sandbox.command("nvim", "--headless --clean -n -S basl.lua -S session.lua");
    let folders = [Path::new(env!("CARGO_BIN_EXE_basl")).parent().unwrap().to_owned()];
    let path = folders
        .into_iter()
        .chain(std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>());
    command.env("PATH", std::env::join_paths(path).unwrap());
    Run::of(
        command.envs(
            ["XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"]
                .map(|name| (name, sandbox.path("home"))),
        ),
    )
    .expect(0);
    assert!(sandbox.read("signs.basl").contains("/* é𝄞 */ (PLUS, PLUS) -> {NEG, PLUS};"));
    assert!(sandbox.read("user.spad").contains("process P(Signs);\nP(PLUS) -> P(NEG);"));
    sandbox.basl("check signs.basl user.spad ceiling.basl").expect(0);
}

#[test]
fn the_extension_for_vs_code_is_packaged_with_all_that_it_loads() {
    let sandbox = Sandbox::with("check.cjs", include_str!("extension.cjs"));
    let mut command = sandbox.command("npm", "run --silent package -- --out");
    Run::of(
        command.arg(sandbox.path("basl.vsix")).current_dir(Path::new(ROOT).join("editors/vscode")),
    )
    .expect(0);
    zip::ZipArchive::new(std::fs::File::open(sandbox.path("basl.vsix")).unwrap())
        .unwrap()
        .extract(sandbox.path(""))
        .unwrap();
    let manifest: serde_json::Value =
        serde_json::from_str(&sandbox.read("extension/package.json")).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(sandbox.run("node", "check.cjs"), "basl lsp -I shared: basl spad prop\n");
}
