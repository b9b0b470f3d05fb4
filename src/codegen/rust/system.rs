//! Generates a rewrite system: enums for its processes and actions, and its rules as data.

use std::fmt::Write as _;
use std::sync::Arc;

use super::{Items, data, names};
use crate::codegen::comment_text;
use crate::codegen::namespace::Namespace;
use crate::codegen::template::Holes;
use crate::spad::{Family, Ground as System, Joint, Node, NodeId, Role, Sort, Typed, table};

/// The items of the template, which no other may be named as.
pub(super) const ITEMS: [&str; 5] = ["Process", "Action", "Label", "Term", "Rule"];

const MAX_LISTED: usize = 500_000;

/// An enumeration, with its Rust name and those of its values.
struct Enumeration {
    sort: Sort,
    name: String,
    variants: Vec<String>,
}

struct Generator<'a> {
    system: &'a System,
    items: &'a Items<'a>,
    enumerations: Vec<Enumeration>,
    /// An expression for each ground process.
    processes: Vec<String>,
}

pub(super) fn generate(
    typed: &Typed,
    system: &System,
    origin: &str,
    items: &Items,
    types: &mut Namespace,
) -> String {
    let enumerations = enumerations(typed, types);
    let mut generator = Generator { system, items, enumerations, processes: Vec::new() };
    let (process_variants, processes) = generator.families("Process", &typed.processes);
    let (action_variants, actions) = generator.families("Action", &typed.actions);
    generator.processes = processes;
    let texts = |names: &[String]| {
        data::list(&names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>())
    };
    let (version, nodes) = table::encode(system);
    let nodes = nodes.iter().map(|(kind, parts)| format!("({kind}, &{parts:?})"));
    let rows = system.rules.iter().map(|rule| {
        let label = rule.role.label().map_or(0, |label| label.0 + 1);
        format!("(&{:?}, {label}, {}, {})", rule.left, rule.right, rule.line)
    });
    let bad = system.bad.iter().map(|bad| format!("({:?}, {})", bad.name, bad.node));
    let holes = Holes::default()
        .with("processVariants", process_variants)
        .with("actionVariants", action_variants)
        .with("rules", generator.rules(&actions).unwrap_or_default())
        .with("version", version)
        .with("file", format!("{origin:?}"))
        .with("processes", texts(&system.processes))
        .with("actions", texts(&system.actions))
        .with("nodes", data::list(&nodes.collect::<Vec<_>>()))
        .with("table", data::list(&rows.collect::<Vec<_>>()))
        .with("init", system.init)
        .with("bad", data::list(&bad.collect::<Vec<_>>()));
    let enumerations: String = generator.enumerations.iter().map(declare).collect();
    enumerations + &holes.fill(include_str!("templates/system.rs.in"))
}

/// One that has no name is named after the first process or action that has it.
fn enumerations(typed: &Typed, types: &mut Namespace) -> Vec<Enumeration> {
    let mut all = Vec::<Enumeration>::new();
    for family in typed.processes.iter().chain(&typed.actions) {
        for sort in &family.parameters {
            let Sort::Enumeration(declared) = sort else { continue };
            if !all.iter().any(|known| is_same(&known.sort, sort)) {
                let fallback = || format!("{}Value", names::type_name(&family.name.text));
                let name = declared.name.clone().unwrap_or_else(fallback);
                let (name, variants) =
                    (types.claim(&names::type_name(&name)), names::variants(&declared.values));
                all.push(Enumeration { sort: sort.clone(), name, variants });
            }
        }
    }
    all
}

fn is_same(a: &Sort, b: &Sort) -> bool {
    let (Sort::Enumeration(first), Sort::Enumeration(second)) = (a, b) else { return false };
    Arc::ptr_eq(first, second) || first.name.is_none() && second.name.is_none() && a.is_like(b)
}

fn declare(Enumeration { sort, name, variants }: &Enumeration) -> String {
    let mut text = String::from("\n/// A type of the rewrite system's parameters.\n");
    text += "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\n";
    text += "#[allow(clippy::enum_variant_names, clippy::upper_case_acronyms)]\n";
    let _ = writeln!(text, "pub enum {name} {{");
    for (value, variant) in sort.names().iter().zip(variants) {
        let _ = writeln!(text, "    /// `{}`\n    {variant},", comment_text(value));
    }
    text + "}\n"
}

impl Generator<'_> {
    /// The variants of an enum, and an expression for each of its values.
    fn families(&self, name: &str, families: &[Family]) -> (String, Vec<String>) {
        let wanted: Vec<_> =
            families.iter().map(|family| names::type_name(&family.name.text)).collect();
        let (mut variants, mut values) = (String::new(), Vec::new());
        let fields = |fields: Vec<String>| {
            if fields.is_empty() { String::new() } else { format!("({})", fields.join(", ")) }
        };
        for (family, variant) in families.iter().zip(Namespace::default().claim_all(&wanted)) {
            let types = family.parameters.iter().map(|sort| self.rust_type(sort));
            let types = fields(types.map(|(name, _)| name).collect());
            let written = comment_text(&family.name.text);
            let _ = writeln!(variants, "    /// `{written}`\n    {variant}{types},");
            for id in family.ids() {
                let argument = |(sort, value): (&Sort, i64)| match self.rust_type(sort) {
                    (_, []) => sort.spell(value),
                    (name, variants) => format!("{name}::{}", variants[value as usize]),
                };
                let arguments = family.parameters.iter().zip(family.arguments(id)).map(argument);
                values.push(format!("{name}::{variant}{}", fields(arguments.collect())));
            }
        }
        (variants, values)
    }

    /// With its variants, if it is an enum.
    fn rust_type(&self, sort: &Sort) -> (String, &[String]) {
        match sort {
            Sort::Boolean => ("bool".to_owned(), &[]),
            Sort::Range(..) => ("i64".to_owned(), &[]),
            Sort::Abstraction(domain) => {
                let item =
                    self.items.of(domain).expect("the parameters' abstractions are generated");
                (item.token.clone(), &item.variants)
            }
            Sort::Enumeration(_) => {
                let found = self.enumerations.iter().find(|known| is_same(&known.sort, sort));
                found.map(|found| (found.name.clone(), &*found.variants)).expect("each is listed")
            }
        }
    }

    /// `RULES` and its types. `None` if they cannot say all that the rules do, or if those are too many.
    fn rules(&self, actions: &[String]) -> Option<String> {
        let system = self.system;
        let count: usize = system.rules.iter().map(|rule| system.heads(rule).len()).sum();
        if count > MAX_LISTED || !system.variables.is_empty() {
            return None;
        }
        let mut text = String::new();
        for rule in &system.rules {
            let label = match rule.role {
                Role::Alone => "Silent".to_owned(),
                Role::Half(label) => {
                    let half = if label.is_partner() { "Partner" } else { "Plain" };
                    format!("{half}({})", actions[label.action()])
                }
                Role::Send(_) | Role::Receive(_) | Role::Party { .. } => return None,
            };
            let (right, line) = (self.term(rule.right), rule.line);
            for head in system.heads(rule) {
                let left = [head].into_iter().chain(&rule.left[1..]);
                let left: Vec<_> =
                    left.map(|&process| &*self.processes[process as usize]).collect();
                let fields =
                    format!("left: &[{}], label: Label::{label}, right: {right}", left.join(", "));
                let _ = writeln!(text, "    Rule {{ {fields}, line: {line} }},");
            }
        }
        Some(Holes::default().with("rules", text).fill(include_str!("templates/rules.rs.in")))
    }

    fn term(&self, node: NodeId) -> String {
        match self.system.node(node) {
            Node::Joined(_, parts) if parts.is_empty() => "Term::Nil".to_owned(),
            Node::Joined(joint, parts) => {
                let parts: Vec<_> = parts.iter().map(|&part| self.term(part)).collect();
                let variant = if *joint == Joint::Chain { "Chain" } else { "Parallel" };
                format!("Term::{variant}(&[{}])", parts.join(", "))
            }
            process => {
                format!("Term::Process({})", self.processes[process.processes()[0] as usize])
            }
        }
    }
}
