//! The attributes that a name implies, with or without their words.
//!
//! The first files of `bir 1` had no such words, and relied on Java's names. So the reader adds
//! what a name implies, and the writer leaves that out, which keeps the text readable by every
//! release.

use crate::program::bir::Code;

pub(super) fn is_synthetic(variable: &str) -> bool {
    variable.rsplit('.').next().is_some_and(|last| last.contains('$'))
}

pub(super) fn is_library(global: &str) -> bool {
    global.starts_with("java.")
}

pub(super) fn is_constructor(procedure: &str) -> bool {
    procedure.split('#').next().is_some_and(|name| name.ends_with(".<init>"))
}

pub(super) fn has_receiver(code: &Code) -> bool {
    code.parameters > 0 && code.locals[0].name.as_deref() == Some("this")
}
