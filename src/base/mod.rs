//! What every product needs: sources, diagnostics, files and deadlines.

pub(crate) mod deadline;
pub(crate) mod diagnostic;
pub(crate) mod files;
pub(crate) mod graph;
pub(crate) mod source;
