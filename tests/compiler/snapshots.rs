//! Each file in `pass/` and `fail/` has what basl says of it in the `.snap` file beside it.
//!
//! `INSTA_UPDATE=always ./x test snapshots` rewrites those, for review with `git diff`.

use std::path::Path;

use crate::sandbox::{Sandbox, project_file, project_files};

fn check(folder: &str, command: &str, is_expected: impl Fn(i32) -> bool) {
    let files = project_files(&format!("tests/compiler/{folder}"), "basl");
    assert!(!files.is_empty());
    for path in files {
        let name = Path::new(&path).file_stem().unwrap().to_str().unwrap();
        let sandbox = Sandbox::with(&format!("{name}.basl"), project_file(&path));
        let run = sandbox.basl(&format!("{command} {name}.basl"));
        assert!(is_expected(run.code), "{path}: {}", run.shown());
        insta::with_settings!(
            { snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true },
            { insta::assert_snapshot!(name, format!("exit {}\n{}", run.code, run.shown())) }
        );
    }
}

#[test]
fn sound_files_give_their_tables() {
    check("pass", "table", |code| code == 0);
}

#[test]
fn wrong_files_give_their_diagnostics() {
    check("fail", "check", |code| code == 1 || code == 2);
}
