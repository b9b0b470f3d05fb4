//! Generates Java from proved tables: an enum for each abstraction.
//!
//! `docs/reference/generated-java.md` describes it.

mod arithmetic;
mod domain;
mod function;
pub(crate) mod names;
mod operations;

use super::namespace::Namespace;
use super::template::{Holes, section};
use super::{MARK, Proved};
use crate::abstraction::{Abstraction, Domain, Table};
use crate::base::diagnostic::Diagnostic;
use crate::logic::concrete::Type;

const TEMPLATE: &str = include_str!("templates/enum.java.in");

pub(crate) struct Class {
    pub name: String,
    /// From `enum` on, and the comment before it.
    code: String,
    doc: String,
}

/// The names of the classes, by the abstractions' positions.
struct Classes<'a> {
    proved: &'a Proved<'a>,
    names: Vec<String>,
    /// The name of the nested record, which must hide none of them.
    step: String,
}

impl Classes<'_> {
    /// `None` for the outcomes of a test.
    fn of(&self, domain: &Domain) -> Option<&str> {
        self.proved.position(domain).map(|position| &*self.names[position])
    }
}

pub(crate) fn classes(proved: &Proved) -> Result<Vec<Class>, Diagnostic> {
    let wanted: Vec<_> =
        proved.tables.iter().map(|(_, table)| names::class(&table.domain.name)).collect();
    let mut types = Namespace::default();
    let classes = Classes { proved, names: types.claim_all(&wanted), step: types.claim("Step") };
    let class = |((abstraction, table), name): (&(&Abstraction, Table), &String)| {
        let summary = format!("A token of {{@code {name}}}, which stands for a set of values.");
        let doc = names::javadoc(abstraction.doc.as_deref(), &summary, "");
        Ok(Class { name: name.clone(), code: code(abstraction, table, name, &classes)?, doc })
    };
    let mut all =
        proved.tables.iter().zip(&classes.names).map(class).collect::<Result<Vec<_>, _>>()?;
    for domains in &proved.domains {
        all.extend(domain::classes(domains, proved.operations.as_deref(), &mut types)?);
    }
    Ok(all)
}

/// A source file. Only the class that is named as the file may be public.
pub(crate) fn file(
    origin: &str,
    package: Option<&str>,
    classes: &[Class],
    stem: Option<&str>,
) -> String {
    let mut text = format!("{MARK} from {}. Edit that, not this.\n", names::plain(origin));
    text.extend(package.map(|package| format!("\npackage {package};\n")));
    for Class { name, code, doc } in classes {
        text += &format!("\n{doc}{}{code}", if stem == Some(name) { "public " } else { "" });
    }
    text
}

fn code(
    abstraction: &Abstraction,
    table: &Table,
    name: &str,
    classes: &Classes,
) -> Result<String, Diagnostic> {
    let domain = &table.domain;
    let constants = names::constants(&domain.tokens);
    let declare = |(token, constant): (usize, &String)| {
        let doc = names::javadoc(abstraction.token_docs[token].as_deref(), "", "    ");
        let source_name = names::string(domain.tokens[token].encode_utf16());
        format!("{doc}    {constant}({source_name}, {}),\n", table.one_to_one.contains(token))
    };
    let holes = Holes::default().with("Class", name).with("Step", &classes.step);
    let step = if domain.ty() == Type::Object { section(TEMPLATE, "step") } else { "" };
    Ok(holes
        .clone()
        .with("constants", constants.iter().enumerate().map(declare).collect::<String>())
        .with("default", &constants[table.default])
        .with("function", function::generate(abstraction, name, &constants)?)
        .with("operations", operations::generate(table, classes, &holes) + &holes.fill(step))
        .fill(section(TEMPLATE, "enum")))
}
