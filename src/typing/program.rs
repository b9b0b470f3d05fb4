//! A file with everything that it can see: what it imports, and the standard library.

use std::rc::Rc;

use crate::base::source::Span;
use crate::syntax::ast;

/// A module's position in its program.
pub(crate) type ModuleId = usize;

pub(crate) struct Module {
    pub tree: Rc<ast::File>,
    pub imports: Vec<Import>,
    pub is_standard: bool,
}

pub(crate) struct Import {
    pub module: ModuleId,
    pub span: Span,
}

/// Each module comes after those that it imports, so the file itself is last.
#[derive(Default)]
pub(crate) struct Program {
    pub modules: Vec<Module>,
}

impl Program {
    pub fn root(&self) -> ModuleId {
        self.modules.len() - 1
    }
}
