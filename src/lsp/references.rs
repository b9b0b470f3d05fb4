//! Where a name is declared, and where it is used, also in files that are not open.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gen_lsp_types as lsp;

use super::Fallible;
use super::analysis::Analysis;
use super::index::Occurrence;
use super::workspace::Workspace;
use crate::base::files;
use crate::base::source::{Sources, Span};
use crate::syntax::Dialect;

/// Folders that hold what builds write or download.
const SKIPPED: [&str; 2] = ["target", "node_modules"];

/// A declaration, as it can be compared between runs.
#[derive(Clone, PartialEq)]
pub(super) struct Identity {
    pub path: PathBuf,
    pub offset: usize,
}

impl Identity {
    pub fn of(declaration: Span, sources: &Sources) -> Self {
        Self {
            path: files::real_path(sources.get(declaration.file).path()),
            offset: declaration.range().start,
        }
    }

    pub fn uses<'a>(&'a self, analysis: &'a Analysis) -> impl Iterator<Item = &'a Occurrence> {
        analysis.index.occurrences.iter().filter(move |name| {
            let declaration =
                name.original.filter(|declared| declared.range().start == self.offset);
            declaration
                .is_some_and(|declared| Self::of(declared, &analysis.compiler.sources) == *self)
        })
    }
}

pub(super) fn definition(
    workspace: &Workspace,
    asked: lsp::DefinitionParams,
) -> Fallible<Option<lsp::DefinitionResponse>> {
    let (analysis, cursor) = Analysis::at(workspace, &asked.text_document_position_params)?;
    let location =
        analysis.index.at(cursor).and_then(|name| analysis.places().location(name.declaration?));
    Ok(location.map(|location| lsp::Definition::Location(location).into()))
}

pub(super) fn highlights(
    workspace: &Workspace,
    asked: lsp::DocumentHighlightParams,
) -> Fallible<Option<Vec<lsp::DocumentHighlight>>> {
    let (analysis, cursor) = Analysis::at(workspace, &asked.text_document_position_params)?;
    let (declaration, places) =
        (analysis.index.at(cursor).and_then(|name| name.original), analysis.places());
    let same = analysis.index.occurrences.iter().filter(|name| name.original == declaration);
    Ok(declaration.map(|_| {
        same.map(|name| lsp::DocumentHighlight { range: places.range(name.span), kind: None })
            .collect()
    }))
}

pub(super) fn references(
    workspace: &Workspace,
    asked: lsp::ReferenceParams,
) -> Fallible<Option<Vec<lsp::Location>>> {
    let (analysis, cursor) = Analysis::at(workspace, &asked.text_document_position_params)?;
    let Some(name) = analysis.index.at(cursor) else { return Ok(None) };
    let Some(declaration) = name.original else { return Ok(None) };
    let (identity, mut locations) =
        (Identity::of(declaration, &analysis.compiler.sources), Vec::new());
    for reader in readers(&analysis, name, declaration) {
        let places = reader.places();
        let uses = identity
            .uses(&reader)
            .filter(|name| asked.context.include_declaration || !name.is_declaration());
        locations.extend(uses.filter_map(|name| places.location(name.span)));
    }
    Ok(Some(locations))
}

/// The files that can see a declaration, in the workspace or beside those concerned.
pub(super) fn readers<'w>(
    analysis: &Analysis<'w>,
    name: Occurrence,
    declaration: Span,
) -> Vec<Analysis<'w>> {
    let (workspace, sources) = (analysis.workspace, &analysis.compiler.sources);
    let [here, home] =
        [analysis.file, declaration.file].map(|file| files::real_path(sources.get(file).path()));
    let mut paths = BTreeSet::from([here.clone(), home.clone()]);
    if !name.kind.is_local() && Dialect::of(&home) != Dialect::System {
        paths.extend(workspace.documents.keys().map(|uri| workspace.real_path(uri)));
        paths.extend(
            workspace
                .folders
                .iter()
                .flat_map(|folder| sources_in(&workspace.path(folder), usize::MAX)),
        );
        paths.extend(
            [&here, &home]
                .into_iter()
                .filter_map(|path| path.parent())
                .flat_map(|folder| sources_in(folder, 1)),
        );
    }
    let paths = paths.into_iter().filter(|path| !workspace.is_standard(path));
    let mut others = Vec::from_iter(
        paths.filter_map(|path| Analysis::new(workspace, workspace.options(&path), &path).ok()),
    );
    let sees_it = |reader: &mut Analysis| {
        let mut read = reader
            .compiler
            .sought_paths()
            .iter()
            .map(|path| &**path)
            .chain([reader.source().path()]);
        sources.get(declaration.file).is_standard || read.any(|path| files::real_path(path) == home)
    };
    let mut readers = Vec::from_iter(others.extract_if(.., sees_it));
    // An import that is broken, or that follows a broken one, is not sought.
    let names = Vec::from_iter(
        readers.iter().filter_map(|reader| reader.source().path().file_name()?.to_str()),
    );
    others.retain(|other| {
        other.compiler.diagnostics.errors() > 0
            && names.iter().any(|name| other.source().text().contains(&format!("{name}\"")))
    });
    readers.extend(others);
    readers
}

fn sources_in(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let entries =
        walkdir::WalkDir::new(folder).follow_links(true).max_depth(depth).into_iter().filter_entry(
            |entry| {
                let name = entry.file_name().to_string_lossy();
                entry.depth() == 0 || !name.starts_with('.') && !SKIPPED.contains(&&*name)
            },
        );
    let is_source = |path: &PathBuf| {
        path.extension()
            .is_some_and(|found| ["basl", "spad", "prop"].iter().any(|known| found == *known))
            && path.is_file()
    };
    entries
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .filter(is_source)
        .map(|path| files::real_path(&path))
}
