//! What is shown over a name, a rule or a block: its declaration, its cells, its table or its precision.

use std::time::Duration;

use gen_lsp_types::{Hover, HoverParams, MarkupContent, MarkupKind};

use super::Fallible;
use super::analysis::{Analysis, Declarations};
use super::findings::{self, abridge};
use super::index::{Kind, Occurrence};
use super::workspace::Workspace;
use crate::abstraction::{self, Abstraction, Rules, Scope, Table};
use crate::base::diagnostic::{count, quoted};
use crate::base::files;
use crate::base::source::Span;
use crate::codegen::rust::docs;
use crate::domain::Origin;
use crate::driver::{Compiler, Unit};
use crate::logic::concrete::Type;
use crate::logic::solver::Effort;
use crate::syntax::ast::{self, Member};
use crate::typing;
use crate::views::domains::Quality;
use crate::views::grid;

/// No one keeps the pointer still for longer.
const PATIENCE: Duration = Duration::from_secs(5);
/// The rules of a generic definition are shown for this many instances.
const MOST_INSTANCES: usize = 3;
const MOST_CELLS: usize = 400;

pub(super) fn hover(workspace: &Workspace, asked: HoverParams) -> Fallible<Option<Hover>> {
    let (mut analysis, mut cursor) = Analysis::at(workspace, &asked.text_document_position_params)?;
    if let Some(instance) = trial_instance(&mut analysis, cursor) {
        let (path, text) = (analysis.source().path().to_owned(), analysis.source().text());
        let mut options = workspace.options(&path);
        options.unsaved.insert(files::real_path(&path), format!("{text}\n{instance}").into());
        analysis = Analysis::new(workspace, options, &path)?;
        cursor = Span::new(analysis.file, cursor.range());
    }
    let (name, compiler) = (analysis.index.at(cursor), &mut analysis.compiler);
    compiler.deadline = compiler.deadline.in_just(PATIENCE.min(compiler.options.timeout));
    let header = analysis.index.headers.iter().copied().find(|header| header.contains(cursor));
    let (mut sections, mut place) = (Vec::new(), header.or(name.map(|name| name.span)));
    if let Some(mut unit) = compiler.load_files(&[analysis.file]) {
        let tree = &analysis.program.modules[analysis.program.root()].tree;
        let declared =
            name.filter(|name| name.kind == Kind::Operation).and_then(|name| name.declaration);
        if let Some((rule, text)) = cells(&mut unit, cursor, compiler) {
            (sections, place) = (text, Some(rule));
        }
        sections.extend(tables(&mut unit, tree, declared.or(place).unwrap_or(cursor), compiler));
        sections.extend(header.and_then(|header| precision(&unit, header, compiler)));
        sections.extend(name.and_then(|name| tokens(&unit, name)));
        sections.extend(name.and_then(|name| bad_set(&unit, name, compiler)));
    }
    // The cells say all that is of use about a rule's tokens, except for their doc comments.
    let is_in_rule = place.is_some() && place != header.or(name.map(|name| name.span));
    if let Some(name) = name {
        sections.splice(..0, declaration(&analysis, name, !is_in_rule));
    }
    let contents = MarkupContent { kind: MarkupKind::Markdown, value: sections.join("\n\n") };
    let range = place.map(|place| analysis.places().range(place));
    Ok((!sections.is_empty()).then(|| Hover { contents: contents.into(), range }))
}

/// A generic definition has tables and blocks only in an instance. If the one at the cursor has none,
/// and needs only a type, this makes one.
fn trial_instance(analysis: &mut Analysis, cursor: Span) -> Option<String> {
    fn at<Member>(
        all: &[ast::Definition<Member>],
        cursor: Span,
    ) -> Option<(&ast::Name, &ast::TypeParameter)> {
        let written = all
            .iter()
            .find(|written| written.span.contains(cursor) && written.parameters.is_empty())?;
        Some((&written.name, written.type_parameter.as_ref()?))
    }
    let tree = &analysis.program.modules[analysis.program.root()].tree;
    let (keyword, (name, parameter)) = at(&tree.abstractions, cursor)
        .map(|found| ("abstraction", found))
        .or(at(&tree.domains, cursor).map(|found| ("domain", found)))?;
    let is_allowed = |ty: &&str| Type::named(ty).is_some_and(|ty| typing::allows(parameter, ty));
    let ty = ["int", "double"].into_iter().find(is_allowed)?;
    let unit = analysis.compiler.load_files(&[analysis.file])?;
    let (is_used, name) = (unit.instantiated.contains(&name.span), &name.text);
    (!is_used).then(|| format!("{keyword} {name}_on_{ty} extends {ty} = {name};"))
}

/// No text in it can end it.
fn code(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", abridge(text.trim_end()))
}

fn declaration(analysis: &Analysis, name: Occurrence, has_text: bool) -> Vec<String> {
    let sources = &analysis.compiler.sources;
    let Some(declared) = name.declaration.filter(|_| !name.kind.is_local()) else {
        return Vec::new();
    };
    if name.kind == Kind::Import {
        return vec![code("text", &sources.get(declared.file).path().display().to_string())];
    }
    let declarations = Declarations::new(&analysis.program, sources);
    let [_, heading] = declarations.statement(declared);
    let doc = declarations
        .doc(declared)
        .or(declarations.doc(heading).filter(|_| name.kind != Kind::Token));
    has_text
        .then(|| code("basl", sources.text(heading)))
        .into_iter()
        .chain(doc.map(|doc| Vec::from_iter(doc.lines().map(docs::markdown)).join("\n")))
        .collect()
}

fn tokens(unit: &Unit, name: Occurrence) -> Option<String> {
    let domain = unit.abstractions.iter().map(|written| &written.domain).find(|domain| {
        name.kind == Kind::Abstraction
            && domain.origin == name.declaration
            && domain.origin.is_some()
    })?;
    Some(format!("{}: {}", count(domain.tokens.len(), "token"), quoted(&domain.tokens.join(", "))))
}

/// The most precise table of one operation, whatever the rules say. It takes the rules away.
fn derive(
    written: &mut Abstraction,
    operation: usize,
    compiler: &mut Compiler,
) -> Result<Table, String> {
    written.operations.iter_mut().for_each(|operation| operation.rules = Rules::default());
    let chosen =
        Vec::from_iter((0..written.operations.len()).map(|position| position == operation));
    let findings =
        compiler.findings(written, Scope::Chosen { operations: &chosen, marks_overflow: true });
    let table = findings.and_then(|findings| abstraction::conjecture(written, &findings));
    let name = &written.operations[operation].operation.name;
    let table = table.map(|mut table| {
        table.operations.retain(|derived| derived.operation.name == *name);
        table
    });
    table.filter(|table| !table.operations.is_empty()).ok_or_else(|| {
        match compiler.deadline.has_passed() {
            true => "This table takes long to derive. `basl table` shows it.".to_owned(),
            false => format!(
                "There is no table until every value has a token in {}.",
                quoted(&written.domain.name)
            ),
        }
    })
}

fn printed(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The rule at the cursor, and what is true of the cells that it decides.
fn cells(unit: &mut Unit, cursor: Span, compiler: &mut Compiler) -> Option<(Span, Vec<String>)> {
    let (mut place, mut sections) = (None, Vec::new());
    for written in &mut unit.abstractions {
        let found = written.operations.iter().enumerate().find_map(|(position, operation)| {
            let rule = operation.rules.all.iter().find(|rule| rule.span().contains(cursor))?.span();
            let is_decided = |&cell: &usize| {
                operation
                    .rules
                    .deciding(cell)
                    .is_some_and(|first| operation.rules.all[first].span() == rule)
            };
            Some((
                position,
                rule,
                Vec::from_iter((0..operation.operation.shape().cells()).filter(is_decided)),
            ))
        });
        let Some((operation, rule, cells)) = found.filter(|_| sections.len() < MOST_INSTANCES)
        else {
            continue;
        };
        place = Some(rule);
        sections.push(derive(written, operation, compiler).map_or_else(
            std::convert::identity,
            |table| {
                let all = printed(|out| grid::write_lines(out, &table));
                let all = Vec::from_iter(all.lines());
                match &cells[..] {
                    [] => "Earlier rules decide every cell that this one matches.".to_owned(),
                    _ => {
                        "What can really happen:\n".to_owned()
                            + &code(
                                "text",
                                &Vec::from_iter(cells.iter().map(|&cell| all[cell])).join("\n"),
                            )
                    }
                }
            },
        ));
    }
    Some((place?, sections))
}

/// `place` is the header of a block of rules, or the name of a defined operation or of an abstraction.
fn tables(unit: &mut Unit, tree: &ast::File, place: Span, compiler: &mut Compiler) -> Vec<String> {
    let mut members = tree.abstractions.iter().flat_map(|written| &written.members);
    let member = members.find(|member| match member {
        Member::Block(block) => block.header == place,
        Member::Operation(ast::Operation { name, .. }) | Member::Method(name, _) => {
            name.span == place
        }
        _ => false,
    });
    let is_there = |span: &Span| {
        tree.abstractions
            .iter()
            .any(|written| written.span.contains(place) && written.span.contains(*span))
    };
    let mut sections = Vec::new();
    for written in &mut unit.abstractions {
        let name = match member {
            _ if !is_there(&written.places.name) && !is_there(&written.places.function) => continue,
            Some(Member::Block(block)) => {
                abstraction::operator_of(block, written.domain.ty()).map_or("", |op| op.name())
            }
            Some(Member::Operation(ast::Operation { name, .. }) | Member::Method(name, _)) => {
                &name.text
            }
            // The name of an abstraction without rules has nothing else to show of its tables.
            _ if written.places.name == place => {
                written.operations.first().map_or("", |first| &first.operation.name)
            }
            _ => continue,
        };
        let position = written.operations.iter().position(|known| known.operation.name == name);
        let Some(position) = position.filter(|_| sections.len() < MOST_INSTANCES) else { continue };
        let cells = written.operations[position].operation.shape().cells();
        sections.push(match cells > MOST_CELLS {
            true => format!("This table has {cells} cells. `basl table` shows it."),
            false => {
                derive(written, position, compiler).map_or_else(std::convert::identity, |table| {
                    "The most precise table:\n".to_owned()
                        + &code("text", &printed(|out| grid::write_grids(out, &[table])))
                })
            }
        });
    }
    sections
}

/// Of the block with this header, in the first domain that has it.
fn precision(unit: &Unit, header: Span, compiler: &mut Compiler) -> Option<String> {
    let domains = &unit.domains;
    let id = domains.blocks.iter().position(|block| block.origin == Origin::Written(header))?;
    let (block, selection) = (&domains.blocks[id], compiler.selection());
    let carrier = &domains.carriers[block.domain];
    let subject =
        format!("{} of {} on `{}`", quoted(&block.name), quoted(&carrier.name), carrier.ty);
    // A block's proof may rest on another's.
    let (unsound, said) =
        compiler.aside(|compiler| compiler.prove_sound(unit.file, domains, selection));
    if unsound
        .iter()
        .any(|found| found.operation == block.name && found.abstraction == carrier.name)
    {
        return Some(format!("{subject} is refuted."));
    } else if said.errors() > 0 {
        return Some(format!("The precision of {subject} is shown once every block is proved."));
    } else if !block.role.has_precision() {
        return Some(format!("{subject} is proved."));
    }
    let effort = Effort::new(compiler.options.effort);
    let precision = compiler.precision(unit.file, (domains, selection), &[id], effort).pop()?;
    let example = precision
        .loose
        .iter()
        .map(|loose| format!("\n{}", code("text", &loose.example(domains, id).to_string())));
    Some(format!("{subject} is sound: {}.{}", Quality::new(&precision), String::from_iter(example)))
}

/// The verdict, with its invariant or its trace.
fn bad_set(unit: &Unit, name: Occurrence, compiler: &mut Compiler) -> Option<String> {
    let model = (name.kind == Kind::Property).then(|| compiler.ground(unit))??;
    let wanted = [compiler.sources.text(name.span).to_owned()];
    Some(code("text", &findings::verify(compiler, &[model], &wanted).first()?.to_string()))
}
