//! Tells BIR what Java's names mean, so that a trace can be told without knowing Java.

use crate::program::bir::Model;

pub(super) fn describe(model: &mut Model) {
    for field in &mut model.fields {
        field.is_synthetic = field.name.contains('$');
    }
    for global in &mut model.globals {
        global.is_synthetic = global.name.rsplit('.').next().is_some_and(|name| name.contains('$'));
        global.is_library = global.name.starts_with("java.");
    }
    for procedure in &mut model.procedures {
        let first = procedure.code.locals[..procedure.code.parameters].first();
        procedure.has_receiver = first.is_some_and(|first| first.name.as_deref() == Some("this"));
        procedure.is_constructor = procedure.name.contains(".<init>");
    }
}
