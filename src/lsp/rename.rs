//! Renames a declaration with its uses, and refuses if that would change what any file means.

use std::collections::HashMap;
use std::path::PathBuf;

use gen_lsp_types::{PrepareRenameParams, PrepareRenameResult, RenameParams, WorkspaceEdit};

use super::Fallible;
use super::analysis::Analysis;
use super::index::{Kind, Occurrence};
use super::references::{self, Identity};
use super::workspace::Workspace;
use crate::abstraction::{Question, Scope};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::files;
use crate::base::source::{Edit, Span};
use crate::domain::{Obligation, Origin};
use crate::driver::{Options, Unsaved};
use crate::logic::solver::Effort;
use crate::spad::Typed;
use crate::syntax::lexemes;

/// The name at the cursor, and its declaration.
fn subject(analysis: &Analysis, cursor: Span) -> Fallible<(Occurrence, Span)> {
    let (workspace, sources) = (analysis.workspace, &analysis.compiler.sources);
    let name = analysis.index.at(cursor).ok_or("there is no name of basl's here")?;
    let shown = quoted(sources.text(name.span));
    let declaration = name.original.filter(|_| !matches!(name.kind, Kind::Block | Kind::Import));
    let declaration =
        declaration.ok_or_else(|| format!("{shown} is not a name that these files declare"))?;
    let source = sources.get(declaration.file);
    let path = files::real_path(source.path());
    let mut ours = workspace.folders.iter().chain(workspace.documents.keys());
    if source.is_standard || workspace.is_standard(&path) {
        Err(format!("{shown} belongs to the standard library").into())
    } else if workspace.folders.is_empty()
        || ours.any(|uri| path.starts_with(workspace.real_path(uri)))
    {
        Ok((name, declaration))
    } else {
        Err(format!(
            "{shown} is declared outside the workspace; open {} to rename it",
            files::named(&path)
        )
        .into())
    }
}

pub(super) fn prepare(
    workspace: &Workspace,
    asked: PrepareRenameParams,
) -> Fallible<Option<PrepareRenameResult>> {
    let (analysis, cursor) = Analysis::at(workspace, &asked.text_document_position_params)?;
    let (name, _) = subject(&analysis, cursor)?;
    Ok(Some(analysis.places().range(name.span).into()))
}

pub(super) fn rename(
    workspace: &Workspace,
    asked: RenameParams,
) -> Fallible<Option<WorkspaceEdit>> {
    let (analysis, cursor) = Analysis::at(workspace, &asked.text_document_position_params)?;
    let (name, declaration) = subject(&analysis, cursor)?;
    if !lexemes::is_name(&asked.new_name) {
        return Err(
            format!("{} is no name: use letters, digits and `_`", quoted(&asked.new_name)).into()
        );
    }
    let sources = &analysis.compiler.sources;
    let (identity, old_name) = (Identity::of(declaration, sources), sources.text(declaration));
    let mut readers = references::readers(&analysis, name, declaration);
    let growth = asked.new_name.len() as isize - old_name.len() as isize;
    let (mut draft, mut changes) =
        (Draft { unsaved: workspace.unsaved(), edited: HashMap::new(), growth }, HashMap::new());
    let mut meanings = Vec::new();
    for reader in &mut readers {
        let parses = reader.compiler.diagnostics.errors() == 0;
        meanings.push(meaning(reader));
        let (places, source) = (reader.places(), reader.source());
        let file = files::named(source.path());
        // A local name is known by its syntax alone. `toWide` and `knownBits` are made from names too.
        let is_checked =
            reader.compiler.diagnostics.errors() == 0 || parses && name.kind.is_local();
        let [text, old] =
            [source.text(), old_name].map(|text| text.to_lowercase().replace('_', ""));
        if !is_checked && text.contains(&old) {
            return Err(format!("mend the errors in {file} first, which may hide uses").into());
        }
        let edits = Vec::from_iter(
            identity
                .uses(reader)
                .map(|name| Edit { span: name.span, text: asked.new_name.clone() }),
        );
        let Some(uri) = workspace.uri(source.path()).filter(|_| !edits.is_empty()) else {
            continue;
        };
        if source.has_stray_bytes() && !workspace.documents.contains_key(&uri) {
            return Err(format!(
                "open {file} first: it is not in UTF-8, so its columns are in doubt"
            )
            .into());
        } else if workspace
            .documents
            .keys()
            .filter(|open| workspace.real_path(open) == source.path())
            .count()
            > 1
        {
            return Err(format!("{file} is open under two names; close one").into());
        }
        draft.add(source.path().to_owned(), source.text(), &edits);
        changes.insert(uri, edits.iter().map(|edit| places.edit(edit)).collect());
    }
    readers
        .iter()
        .zip(meanings)
        .try_for_each(|(reader, meaning)| draft.compare(reader, meaning))?;
    Ok(Some(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() }))
}

/// The files as they would be.
struct Draft {
    unsaved: Unsaved,
    /// The offsets of the names that are replaced, in order.
    edited: HashMap<PathBuf, Vec<usize>>,
    /// By how many bytes each grows.
    growth: isize,
}

impl Draft {
    fn add(&mut self, path: PathBuf, text: &str, edits: &[Edit]) {
        let mut renamed = text.to_owned();
        edits.iter().rev().for_each(|edit| renamed.replace_range(edit.span.range(), &edit.text));
        self.unsaved.insert(path.clone(), renamed.into());
        self.edited.insert(path, edits.iter().map(|edit| edit.span.range().start).collect());
    }

    fn moved(&self, Identity { path, offset }: Identity) -> Identity {
        let earlier =
            self.edited.get(&path).map_or(0, |all| all.partition_point(|&start| start < offset));
        Identity { path, offset: offset.saturating_add_signed(self.growth * earlier as isize) }
    }

    /// `old` is the file's [`meaning`].
    fn compare(&self, before: &Analysis, old: Option<Vec<Vec<u8>>>) -> Fallible<()> {
        let (path, workspace) = (before.source().path(), before.workspace);
        let options = Options { unsaved: self.unsaved.clone(), ..workspace.options.clone() };
        let mut after = Analysis::new(workspace, options, path)?;
        let new = meaning(&mut after);
        let errors = |analysis: &Analysis| {
            let all =
                analysis.compiler.diagnostics.in_order(&analysis.compiler.sources).into_iter();
            Vec::from_iter(all.filter(|found| !found.code.is_warning()))
        };
        let (old_errors, new_errors) = (errors(before), errors(&after));
        let is_new = |new: &&Diagnostic| old_errors.iter().all(|old| old.message != new.message);
        if let Some(error) =
            new_errors.iter().find(is_new).filter(|_| new_errors.len() > old_errors.len())
        {
            return Err(format!(
                "{} would then have an error: {}",
                files::named(path),
                error.message
            )
            .into());
        }
        let declarations = |analysis: &Analysis| {
            let mut known = HashMap::new();
            let identify = |declared: Span| {
                let path = known
                    .entry(declared.file)
                    .or_insert_with(|| Identity::of(declared, &analysis.compiler.sources).path);
                Identity { path: path.clone(), offset: declared.range().start }
            };
            Vec::from_iter(
                analysis
                    .index
                    .occurrences
                    .iter()
                    .flat_map(|name| [name.declaration, name.original])
                    .flatten()
                    .map(identify),
            )
        };
        let expected = declarations(before).into_iter().map(|identity| self.moved(identity));
        match expected.eq(declarations(&after)) && (old.is_none() || old == new) {
            true => Ok(()),
            false => Err(format!(
                "that would change what a name means in {}; choose another",
                files::named(path)
            )
            .into()),
        }
    }
}

/// What the prover would be asked, which has no names in it. `None` if the file has an error.
fn meaning(analysis: &mut Analysis) -> Option<Vec<Vec<u8>>> {
    let unit = analysis.compiler.load_files(&[analysis.file])?;
    let tables = unit.abstractions.iter().map(|written| {
        postcard::to_stdvec(&Question::new(written, Scope::Tables, Effort::new(1))).ok()
    });
    let blocks = unit
        .domains
        .blocks
        .iter()
        .enumerate()
        .filter(|(_, block)| matches!(block.origin, Origin::Written(_)));
    let blocks = blocks
        .map(|(id, _)| Obligation::new(&unit.domains, id).map(|obligation| obligation.bytes()));
    Some(tables.chain(blocks).flatten().chain(unit.system.as_ref().map(Typed::bytes)).collect())
}
