//! No source, however damaged, makes the compiler panic.

use fastrand::Rng;

use crate::mangle::mangle;
use crate::oracle::seeds;
use crate::sandbox::{Sandbox, project_file, project_files};

const FILES_IN_A_RUN: usize = 40;
const FRAGMENTS: &str = "begin end abstraction extends abstract operator test TOKENS DEFAULT \
    ONE2ONE T TRUE _ ( ) { } , ; -> = ? : - ! ~ / % * << >>> == < && || n 0 -1 1.5 1e400 0x 09 \
    for in if .. ... . [ ] (long) (real) \"\" \"s\" return throw method field operation require NaN \
    'a' ' \" /* */ // MIN MAX abs floorMod true int u8 real boolean integral 2147483648 é 漢 😀 \
    process action set init bad type enum when active -[ ]-> | (* *) seq par idle Set States \
    \u{202e} \u{2028} \u{feff} \u{301} \x1b[2J \\";

#[test]
fn every_command_ends_with_a_verdict() {
    let folders = ["examples", "stdlib-abstractions", "tests/compiler"];
    run_on_mangled(&folders, "basl", &["check", "check", "fix", "table", "fmt"]);
}

#[test]
fn so_it_does_on_rewrite_systems() {
    run_on_mangled(&["examples", "tests/spad"], "spad", &["check", "check", "check", "fmt"]);
}

fn run_on_mangled(folders: &[&str], extension: &str, commands: &[&str]) {
    let paths: Vec<_> =
        folders.iter().flat_map(|folder| project_files(folder, extension)).collect();
    let sources: Vec<_> = paths.iter().map(|path| project_file(path)).collect();
    let names: Vec<_> = (0..FILES_IN_A_RUN).map(|number| format!("{number}.{extension}")).collect();
    for seed in seeds(60) {
        let (sandbox, rng) = (Sandbox::new(), &mut Rng::with_seed(seed));
        for name in &names {
            sandbox.write(name, mangle(rng.choice(&sources).unwrap(), FRAGMENTS, rng));
        }
        let command = *rng.choice(commands).unwrap();
        let format = rng.choice(["human", "human", "short", "json"]).unwrap();
        let limit = if command == "fmt" { "" } else { "--timeout 5" };
        let run = sandbox.basl(&format!("{command} --format {format} {limit} {}", names.join(" ")));
        let shown = run.shown();
        assert!(run.code <= 3 && !shown.contains("panicked"), "seed {seed}: {shown}");
        assert!(!shown.contains("E0006"), "seed {seed}: {shown}");
        assert!(!shown.contains('\x1b'), "seed {seed} lets a source drive the terminal");
    }
}
