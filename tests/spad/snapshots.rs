//! Each file in `fail/` and `warn/` has what basl says of it in the `.snap` file beside it.

use crate::sandbox::check_snapshots;

#[test]
fn wrong_systems_give_their_errors() {
    check_snapshots("spad/fail", "spad", "check", |code| code == 1 || code == 2);
}

#[test]
fn idle_parts_give_their_warnings() {
    check_snapshots("spad/warn", "spad", "check", |code| code == 0);
}
