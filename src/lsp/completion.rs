//! What can be written at the cursor.
//!
//! The line that is being typed seldom parses. So a name is put at the cursor, and the line is ended
//! in several ways, until the name is in the syntax tree. The index then tells what could stand there.

use std::path::Path;

use gen_lsp_types::{CompletionItem, CompletionItemKind, CompletionParams, CompletionResponse};

use super::Fallible;
use super::analysis::{self, Declarations};
use super::index::{Choices, Index, Kind, Symbol};
use super::places::Places;
use super::workspace::Workspace;
use crate::base::files;
use crate::base::source::{FileId, Span};
use crate::driver::Compiler;
use crate::syntax::lexemes::{self, Class, Lexemes};
use crate::typing::Program;

const STAND_IN: &str = "x__";
/// What the line may lack, once its brackets are closed.
const ENDINGS: [&str; 9] =
    ["", ";", " -> x;", " = x;", " (x) = x;", " exists;", " begin end", " : x;", " : x -> x;"];

fn item_kind(kind: Kind) -> CompletionItemKind {
    match kind {
        Kind::Import => CompletionItemKind::File,
        Kind::Abstraction => CompletionItemKind::Enum,
        Kind::Domain | Kind::Process => CompletionItemKind::Struct,
        Kind::Model | Kind::Typestate | Kind::Type | Kind::Set => CompletionItemKind::Class,
        Kind::TypeParameter => CompletionItemKind::TypeParameter,
        Kind::Parameter | Kind::Variable | Kind::SharedVariable => CompletionItemKind::Variable,
        Kind::Constant => CompletionItemKind::Constant,
        Kind::Function | Kind::Operation | Kind::Block | Kind::Predicate => {
            CompletionItemKind::Function
        }
        Kind::Token | Kind::State => CompletionItemKind::EnumMember,
        Kind::Field | Kind::Property => CompletionItemKind::Field,
        Kind::Method => CompletionItemKind::Method,
        Kind::Keyword => CompletionItemKind::Keyword,
        Kind::Action => CompletionItemKind::Event,
    }
}

fn item(label: String, kind: Kind) -> CompletionItem {
    CompletionItem { label, kind: Some(item_kind(kind)), ..CompletionItem::default() }
}

pub(super) fn complete(
    workspace: &Workspace,
    asked: CompletionParams,
) -> Fallible<Option<CompletionResponse>> {
    let place = asked.text_document_position_params;
    let path = workspace.path(&place.text_document.uri);
    let mut compiler = analysis::without_proofs(workspace.options(&path));
    let file = compiler.read(&path).map_err(|error| error.message)?;
    let offset =
        Places::new(workspace, &compiler.sources).cursor(file, place.position).range().start;
    let text = compiler.sources.get(file).text().to_owned();
    let line = text[..offset].rsplit('\n').next().unwrap_or_default().trim_start();
    if let Some(typed) =
        line.strip_prefix("import").and_then(|rest| rest.trim_start().strip_prefix('"'))
    {
        return Ok(Some(imports(&path, typed, &compiler.options.search_path).into()));
    }
    let word = lexemes::word_at(&text, offset);
    let text = [&text[..word.start], STAND_IN, &text[word.end..]].concat();
    let drafted = draft(&mut compiler, &path, &text)?;
    let lexemes = Lexemes::new(&compiler.sources, drafted);
    if !lexemes
        .classes()
        .contains(&(Span::new(drafted, word.start..word.start + STAND_IN.len()), Class::Name))
    {
        // It is in a comment, a string or a number.
        return Ok(None);
    }
    let (keywords, (end, brackets)) = (lexemes.keywords(word.start), lexemes.line_end(word.start));
    let mut items = Vec::new();
    for ending in ENDINGS {
        let file =
            draft(&mut compiler, &path, &[&text[..end], &brackets, ending, &text[end..]].concat())?;
        let program = analysis::program(&mut compiler, file);
        let cursor = Span::new(file, word.start..word.start + STAND_IN.len());
        if let Some(choices) = Index::new(&program, &compiler.sources, Some(cursor)).choices {
            items = names(choices, &program, &mut compiler);
            break;
        }
    }
    items.extend(keywords.into_iter().map(|keyword| item(keyword, Kind::Keyword)));
    let mut seen = std::collections::HashSet::from([STAND_IN.to_owned()]);
    items.retain(|item| seen.insert(item.label.clone()));
    // The nearest names come first.
    items.iter_mut().zip(0..).for_each(|(item, rank)| item.sort_text = Some(format!("{rank:06}")));
    Ok(Some(items.into()))
}

fn draft(compiler: &mut Compiler, path: &Path, text: &str) -> Fallible<FileId> {
    let source = files::source_of(path, text.into()).map_err(|error| error.message)?;
    Ok(compiler.sources.add(source))
}

fn names(
    Choices { mut symbols, abstractions }: Choices,
    program: &Program,
    compiler: &mut Compiler,
) -> Vec<CompletionItem> {
    let mut items = Vec::new();
    if !abstractions.is_empty() {
        let instances = compiler.check_abstractions(program).abstractions;
        let is_wanted = |origin| abstractions.contains(&origin);
        for instance in
            instances.iter().filter(|instance| instance.domain.origin.is_some_and(is_wanted))
        {
            symbols.retain(|symbol| {
                symbol.declaration.is_none_or(|name| !is_declared(name, &instance.places.tokens))
            });
            let tokens = instance.domain.tokens.iter().zip(&instance.token_docs);
            items.extend(tokens.map(|(token, doc)| CompletionItem {
                documentation: doc.clone().map(Into::into),
                ..item(token.clone(), Kind::Token)
            }));
        }
    }
    let declarations = Declarations::new(program, &compiler.sources);
    items.extend(symbols.into_iter().map(|Symbol { name, kind, declaration, .. }| {
        let declaration = declaration.filter(|_| !kind.is_local() && !kind.is_listed());
        let heading = declaration.map(|name| declarations.statement(name)[1]);
        CompletionItem {
            detail: heading
                .and_then(|heading| compiler.sources.text(heading).lines().next())
                .map(str::to_owned),
            documentation: heading
                .and_then(|heading| declarations.doc(heading))
                .map(|doc| doc.to_owned().into()),
            ..item(name.into_owned(), kind)
        }
    }));
    items
}

fn is_declared(name: Span, tokens: &[Span]) -> bool {
    tokens.iter().any(|token| token.contains(name))
}

/// The files and folders that could follow what is `typed` of an import's path.
fn imports(
    importer: &Path,
    typed: &str,
    search_path: &[std::path::PathBuf],
) -> Vec<CompletionItem> {
    let below = typed.rsplit_once('/').map_or("", |(folder, _)| folder);
    let folders = importer.parent().into_iter().chain(search_path.iter().map(|folder| &**folder));
    let entries = folders.filter(|_| !typed.contains('"')).flat_map(|folder| {
        let folder = folder.join(below);
        files::siblings(&folder.join("any")).into_iter().map(move |name| (folder.join(&name), name))
    });
    let items = entries
        .filter(|(path, name)| path != importer && !name.starts_with('.'))
        .filter_map(|(path, name)| {
            let extension = path.extension();
            let is_library = extension.is_some_and(|found| {
                found == "basl" || found == "prop" && extension == importer.extension()
            });
            match path.is_dir() {
                true => Some(CompletionItem {
                    kind: Some(CompletionItemKind::Folder),
                    ..item(name, Kind::Import)
                }),
                false => is_library.then(|| item(name, Kind::Import)),
            }
        });
    items.collect()
}
