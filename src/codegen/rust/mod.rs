//! Generates Rust from proved tables.
//!
//! `docs/reference/generated-rust.md` describes the result, which is a promise.

mod arithmetic;
mod data;
mod defined;
pub(crate) mod docs;
mod domain;
mod function;
mod names;
mod operations;
mod system;
mod typestate;

use super::namespace::Namespace;
use super::template::Holes;
use super::{MARK, Proved, comment_text};
use crate::abstraction::{Abstraction, Domain, Table, Token};
use crate::base::diagnostic::Diagnostic;
use crate::logic::concrete::Type;
use crate::property::Typestate;
use crate::spad::{Ground, Typed};
use data::Layout;

const OUTCOME: &str = include_str!("templates/outcome.rs.in");
const TEMPLATES: [&str; 4] = [
    include_str!("templates/token.rs.in"),
    include_str!("templates/set.rs.in"),
    OUTCOME,
    include_str!("templates/table.rs.in"),
];
/// Each is the name of a hole, and what is added to the enum's name to fill it.
const COMPANIONS: [&str; 7] = ["Set", "Iter", "Outcome", "Table", "Operation", "Cell", "Step"];

/// The Rust names of one abstraction.
struct Item {
    token: String,
    set: String,
    variants: Vec<String>,
    holes: Holes,
}

impl Item {
    fn path(&self, token: Token) -> String {
        format!("{}::{}", self.token, self.variants[token])
    }
}

struct Items<'a> {
    proved: &'a Proved<'a>,
    all: Vec<Item>,
}

impl Items<'_> {
    /// `None` for the outcomes of a test.
    fn of(&self, domain: &Domain) -> Option<&Item> {
        self.proved.position(domain).map(|position| &self.all[position])
    }
}

/// A rewrite system, before and after grounding.
pub(crate) struct RewriteSystem<'a> {
    pub typed: &'a Typed,
    pub ground: &'a Ground,
    /// The name of its source file.
    pub file: String,
}

pub(crate) fn generate(
    origin: &str,
    proved: &Proved,
    system: Option<RewriteSystem>,
    typestates: &[&Typestate],
) -> Result<String, Diagnostic> {
    let mut types = Namespace::reserving(system::ITEMS.into_iter().filter(|_| system.is_some()));
    let wanted: Vec<_> =
        proved.tables.iter().map(|(_, t)| names::type_name(&t.domain.name)).collect();
    let mut items = Items { proved, all: Vec::new() };
    for ((_, table), token) in proved.tables.iter().zip(types.claim_all(&wanted)) {
        let mut holes = Holes::default().with("Token", &token);
        for companion in COMPANIONS {
            let wanted = format!("{}{companion}", token.trim_end_matches('_'));
            holes = holes.with(companion, types.claim(&wanted));
        }
        let variants = names::variants(&table.domain.tokens);
        items.all.push(Item { token, set: holes.fill("$Set"), variants, holes });
    }
    let mut text = format!("{MARK} from {}. Edit that, not this.\n", comment_text(origin));
    for ((abstraction, table), item) in proved.tables.iter().zip(&items.all) {
        let mut code = built_in(abstraction, table, item)?;
        // An object's methods go on the enum alone, so they may have the names of the set's, which come later.
        let set = format!("pub struct {} ", item.set);
        let shared = code.split(&set).next().filter(|_| table.domain.ty() == Type::Object);
        let members = names::values(methods(shared.unwrap_or(&code)));
        code += &defined::generate(table, &items, &item.holes, members);
        if table.domain.ty() == Type::Object {
            code += &defined::step_type(&item.holes);
        }
        text += &with_attributes(&code);
    }
    for domains in &proved.domains {
        text += &domain::generate(domains, proved.operations.as_deref(), &mut types)?;
    }
    if let Some(RewriteSystem { typed, ground, file }) = system {
        text += &with_attributes(&system::generate(typed, ground, &file, &items, &mut types));
    }
    for protocol in typestates {
        text += &with_attributes(&typestate::generate(protocol, &mut types));
    }
    Ok(text)
}

/// The names of the functions that are declared directly in an inherent `impl`.
fn methods(code: &str) -> impl Iterator<Item = &str> {
    let declared = code.lines().filter_map(|line| {
        line.strip_prefix("    pub const fn ").or(line.strip_prefix("    const fn "))
    });
    declared.filter_map(|rest| rest.split('(').next())
}

fn built_in(abstraction: &Abstraction, table: &Table, item: &Item) -> Result<String, Diagnostic> {
    let (domain, layout) = (&table.domain, Layout::of(table));
    let declare = |(token, variant): (Token, &String)| {
        let summary = format!("The token `{}`.", domain.tokens[token]);
        let doc = docs::comment(abstraction.token_docs[token].as_deref(), &summary, "    ");
        format!("{doc}    {variant},\n")
    };
    let paths: Vec<_> = item.variants.iter().map(|variant| format!("Self::{variant}")).collect();
    let literals: Vec<_> = domain.tokens.iter().map(|name| format!("{name:?}")).collect();
    let holes = layout
        .describe(item.holes.clone())
        .with("name", &domain.name)
        .with("type", &domain.type_name)
        .with("doc", docs::preface(abstraction.doc.as_deref()))
        .with("variants", item.variants.iter().enumerate().map(declare).collect::<String>())
        .with("all", data::list(&paths))
        .with("names", data::list(&literals))
        .with("default", &paths[table.default])
        .with("oneToOne", data::words(table.one_to_one, domain.tokens.len()))
        .with("function", function::generate(abstraction, &paths)?);
    let holes = layout.fill_data(operations::describe(table, holes));
    Ok(TEMPLATES.map(|template| format!("\n{}", holes.fill(template))).concat())
}

/// Formatting must not make committed output stale, and a crate may use any part of it.
fn with_attributes(items: &str) -> String {
    let mut text = String::with_capacity(items.len());
    for line in items.split_inclusive('\n') {
        let is_trait_impl = line.starts_with("impl") && line.contains(" for ");
        if line.starts_with("pub ") || line.starts_with("impl") {
            text += if is_trait_impl { "" } else { "#[allow(dead_code)]\n" };
            text += "#[rustfmt::skip]\n";
        }
        text += line;
    }
    text
}
