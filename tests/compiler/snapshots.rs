//! Each file in `pass/` and `fail/` has what basl says of it in the `.snap` file beside it.
//!
//! `INSTA_UPDATE=always ./x test snapshots` rewrites those, for review with `git diff`.

use crate::sandbox::check_snapshots;

#[test]
fn sound_files_give_their_tables() {
    check_snapshots("compiler/pass", "basl", "table", |code| code == 0);
}

#[test]
fn wrong_files_give_their_diagnostics() {
    check_snapshots("compiler/fail", "basl", "check", |code| code == 1 || code == 2);
}
