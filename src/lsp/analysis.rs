//! One file with its imports and its index, for the answer to one request.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use gen_lsp_types::{Position, TextDocumentPositionParams, Uri};

use super::Fallible;
use super::index::Index;
use super::places::Places;
use super::workspace::Workspace;
use crate::base::deadline::Deadline;
use crate::base::source::{FileId, Source, Sources, Span};
use crate::driver::{Compiler, Options};
use crate::syntax::{self, lexemes::Lexemes};
use crate::typing::{Module, Program};

pub(super) struct Analysis<'w> {
    pub workspace: &'w Workspace,
    /// Its diagnostics are those of reading and parsing.
    pub compiler: Compiler,
    pub file: FileId,
    pub program: Program,
    pub index: Index,
}

/// A run that takes what the cache has, and proves nothing.
pub(super) fn without_proofs(options: Options) -> Compiler {
    let mut compiler = Compiler::new(options);
    compiler.deadline = Deadline::after(std::time::Duration::ZERO);
    compiler
}

/// Where an import fails, the file's own names are still of use.
pub(super) fn program(compiler: &mut Compiler, file: FileId) -> Program {
    compiler.program(&[file]).unwrap_or_else(|| {
        let mut program = compiler.standard_library();
        let tree = Rc::new(syntax::parse(&compiler.sources, file, &mut compiler.diagnostics));
        program.modules.push(Module { tree, imports: Vec::new(), is_standard: false });
        program
    })
}

impl<'w> Analysis<'w> {
    pub fn new(workspace: &'w Workspace, options: Options, path: &Path) -> Fallible<Self> {
        let mut compiler = Compiler::new(options);
        let file = compiler.read(path).map_err(|error| error.message)?;
        let program = program(&mut compiler, file);
        let index = Index::new(&program, &compiler.sources, None);
        Ok(Self { workspace, compiler, file, program, index })
    }

    pub fn of(workspace: &'w Workspace, uri: &Uri) -> Fallible<Self> {
        let path = workspace.path(uri);
        Self::new(workspace, workspace.options(&path), &path)
    }

    /// With the cursor.
    pub fn at(
        workspace: &'w Workspace,
        place: &TextDocumentPositionParams,
    ) -> Fallible<(Self, Span)> {
        let analysis = Self::of(workspace, &place.text_document.uri)?;
        let cursor = analysis.cursor(place.position);
        Ok((analysis, cursor))
    }

    pub fn cursor(&self, position: Position) -> Span {
        self.places().cursor(self.file, position)
    }

    pub fn source(&self) -> &Source {
        self.compiler.sources.get(self.file)
    }

    pub fn places(&self) -> Places<'_> {
        Places::new(self.workspace, &self.compiler.sources)
    }
}

/// What is written at declarations.
pub(super) struct Declarations<'a> {
    program: &'a Program,
    sources: &'a Sources,
    lexemes: RefCell<HashMap<FileId, Lexemes<'a>>>,
}

impl<'a> Declarations<'a> {
    pub fn new(program: &'a Program, sources: &'a Sources) -> Self {
        Self { program, sources, lexemes: RefCell::default() }
    }

    /// The statement that declares a name, and its part before any `begin`.
    pub fn statement(&self, name: Span) -> [Span; 2] {
        let new = || Lexemes::new(self.sources, name.file);
        self.lexemes.borrow_mut().entry(name.file).or_insert_with(new).statement(name)
    }

    /// The doc comment just before a name or a statement.
    pub fn doc(&self, span: Span) -> Option<&'a str> {
        self.program.modules.iter().find(|module| module.tree.id == Some(span.file))?.tree.doc(span)
    }
}
