//! The operations that the user defines, and the methods of objects. Each has a table of its own,
//! since its operands and its result may be of other abstractions.

use std::fmt::Write as _;
use std::sync::Arc;

use super::data::{lines, words};
use super::{Item, Items, docs, names};
use crate::abstraction::{
    Cell, Domain, Exit, Method, Operation, OperationTable, Table, Token, TokenSet,
};
use crate::codegen::namespace::Namespace;
use crate::codegen::pooled;
use crate::codegen::template::{Holes, section};

const TEMPLATE: &str = include_str!("templates/defined.rs.in");
/// The variables that the templates use, which no parameter may hide.
const LOCALS: &str =
    "all cell kept outcome x0 x1 x2 x3 x4 x5 x6 x7 rest0 rest1 rest2 rest3 rest4 rest5 rest6 rest7";

/// `members` has the names that the enum and the set have already.
pub(super) fn generate(
    table: &Table,
    items: &Items,
    holes: &Holes,
    mut members: Namespace,
) -> String {
    let defined: Vec<_> = table.operations.iter().filter(|t| t.operation.op().is_none()).collect();
    let names: Vec<_> =
        defined.iter().map(|t| members.claim_member(&names::snake(&t.operation.name))).collect();
    let (mut on_tokens, mut on_sets) = (String::new(), String::new());
    for (table_of_one, name) in defined.into_iter().zip(names) {
        let emitter =
            Emitter::new(table_of_one, items, items.of(&table.domain).expect("it is one of them"));
        let holes = holes.clone().with("op", &name).with("index", emitter.index());
        match table_of_one.operation.method() {
            Some(method) => on_tokens += &emitter.method(method, holes),
            None => emitter.operation(&name, holes, &mut members, [&mut on_tokens, &mut on_sets]),
        }
    }
    let block = |(owner, methods): (&str, String)| {
        if methods.is_empty() {
            return methods;
        }
        let holes = holes.clone().with("Owner", holes.fill(owner)).with("methods", methods);
        holes.fill(section(TEMPLATE, "block"))
    };
    [("$Token", on_tokens), ("$Set", on_sets)].map(block).concat()
}

pub(super) fn step_type(holes: &Holes) -> String {
    holes.fill(section(TEMPLATE, "step"))
}

struct Emitter<'a> {
    operation: &'a Operation,
    cells: &'a [Cell],
    items: &'a Items<'a>,
    owner: &'a Item,
    operands: Vec<Operand<'a>>,
}

struct Operand<'a> {
    name: String,
    /// `None` for a `bool`.
    item: Option<&'a Item>,
}

impl<'a> Emitter<'a> {
    fn new(
        OperationTable { operation, cells }: &'a OperationTable,
        items: &'a Items,
        owner: &'a Item,
    ) -> Self {
        let has_self = operation.method().is_none_or(|method| !method.is_constructor);
        let mut scope = names::values(LOCALS.split(' '));
        let operand = |(position, (name, domain)): (usize, (&String, &Arc<Domain>))| {
            let name = match has_self && position == 0 {
                true => "self".to_owned(),
                false => scope.claim_member(&names::snake(name)),
            };
            Operand { name, item: items.of(domain) }
        };
        let operands =
            operation.parameters.iter().zip(&operation.operands).enumerate().map(operand).collect();
        Self { operation, cells, items, owner, operands }
    }

    fn parameters(&self, of_sets: bool) -> String {
        let declare = |Operand { name, item }: &Operand| match item {
            _ if name == "self" => name.clone(),
            Some(item) => format!("{name}: {}", if of_sets { &item.set } else { &item.token }),
            None => format!("{name}: bool"),
        };
        self.operands.iter().map(declare).collect::<Vec<_>>().join(", ")
    }

    /// The position of the operands' cell. `TRUE` is token 0.
    fn index(&self) -> String {
        let sizes = self.operation.operands.iter().map(|domain| domain.tokens.len());
        let add = |index: Option<String>, (Operand { name, item }, size): (&Operand, usize)| {
            let token = format!("{}{name} as usize", if item.is_none() { "!" } else { "" });
            Some(index.map_or(token.clone(), |index| format!("({index}) * {size} + {token}")))
        };
        self.operands.iter().zip(sizes).fold(None, add).unwrap_or_else(|| "0".to_owned())
    }

    fn with_table(holes: Holes, entries: impl Iterator<Item = String>) -> Holes {
        let (pool, positions) = pooled(entries);
        let positions = lines(&Vec::from_iter(positions.iter().map(usize::to_string)));
        let positions: String = positions.lines().map(|line| format!("    {line}\n")).collect();
        let entries: String = pool.iter().map(|entry| format!("            {entry},\n")).collect();
        let holes = holes.with("pool", entries).with("positions", positions);
        holes.with("Position", if pool.len() <= 256 { "u8" } else { "u16" })
    }

    fn doc(&self, summary: &str) -> String {
        docs::comment(self.operation.doc.as_deref(), summary, "    ")
    }

    fn operation(&self, name: &str, holes: Holes, members: &mut Namespace, out: [&mut String; 2]) {
        let (result, item) = (&self.operation.result, self.items.of(&self.operation.result));
        let set = |tokens: TokenSet| match item {
            Some(item) => {
                format!("{} {{ words: {} }}", item.set, words(tokens, result.tokens.len()))
            }
            None => {
                let [yes, no] = [Domain::TRUE, Domain::FALSE].map(|token| tokens.contains(token));
                holes.fill(&format!("$Outcome {{ can_be_true: {yes}, can_be_false: {no} }}"))
            }
        };
        let entry = |cell: &Cell| {
            let [all, plain] = [cell.results, cell.results - cell.overflow_only].map(set);
            format!("({all}, {plain}, {})", cell.traps)
        };
        let others: Vec<_> = self.operands[1..].iter().map(|operand| &*operand.name).collect();
        let summary = match item {
            Some(_) => "The tokens that the result can have.",
            None => "The outcomes that the test can have.",
        };
        let base = name.trim_end_matches('_');
        let holes = Self::with_table(holes.clone(), self.cells.iter().map(entry))
            .with("Result", item.map_or_else(|| holes.fill("$Outcome"), |item| item.set.clone()))
            .with("most", entry(&Cell::union(self.cells)))
            .with("doc", self.doc(summary))
            .with("arguments", others.join(", "))
            .with("lookup", members.claim(&format!("{base}_cell")));
        let extras = [
            (
                "no overflow",
                format!("{base}_no_overflow"),
                self.operation.checked_formula().is_some(),
            ),
            ("traps", format!("{base}_traps"), self.operation.may_trap()),
            ("narrow", format!("narrow_{base}"), item.is_none()),
        ];
        let extras = extras.into_iter().filter(|&(.., applies)| applies);
        let extras: Vec<_> = extras.map(|(kind, name, _)| (kind, members.claim(&name))).collect();
        for (of_sets, out) in [false, true].into_iter().zip(out) {
            let holes = self.with_loops(holes.clone().with("parameters", self.parameters(of_sets)));
            *out += &holes.fill(section(TEMPLATE, "results"));
            for (kind, name) in extras.iter().filter(|(kind, _)| of_sets || *kind != "narrow") {
                *out += &holes.clone().with("extra", name).fill(section(TEMPLATE, kind));
            }
            *out += &holes.fill(section(TEMPLATE, if of_sets { "join" } else { "lookup" }));
        }
    }

    /// Loops in which `x0`, `x1` and so on take each combination of the operands' tokens.
    fn with_loops(&self, holes: Holes) -> Holes {
        let (mut open, mut close, mut sets) = (String::new(), String::new(), Vec::new());
        for (i, Operand { name, item }) in self.operands.iter().enumerate() {
            let Some(item) = item else {
                let _ = writeln!(open, "        let x{i} = {name};");
                continue;
            };
            let each = format!("while let Some(x{i}) = rest{i}.pop()");
            let _ = writeln!(open, "        let mut rest{i} = {name}; {each} {{");
            close.push('}');
            sets.push((i, &item.set));
        }
        let joined = |spell: &dyn Fn(usize, usize, &str) -> String| {
            let parts: Vec<_> =
                sets.iter().enumerate().map(|(k, (i, set))| spell(k, *i, set)).collect();
            if let [only] = &parts[..] { only.clone() } else { format!("({})", parts.join(", ")) }
        };
        let kept = |k| if sets.len() == 1 { "kept".to_owned() } else { format!("kept.{k}") };
        let others: Vec<_> = (1..self.operands.len()).map(|i| format!("x{i}")).collect();
        holes
            .with("open", open)
            .with("close", close)
            .with("others", others.join(", "))
            .with("Sets", joined(&|_, _, set| set.to_owned()))
            .with("empties", joined(&|_, _, set| format!("{set}::EMPTY")))
            .with("grown", joined(&|k, i, _| format!("{}.with(x{i})", kept(k))))
    }

    fn method(&self, method: &Method, holes: Holes) -> String {
        let returns = method.returns.as_ref().filter(|_| !method.is_constructor);
        let returns = returns.map(|domain| self.items.of(domain));
        let (shape, step) = (self.operation.shape(), holes.fill("$Step"));
        let spell = |cell: usize, outcome: Token| match (&method.outcomes[outcome].exit, returns) {
            (Exit::Throw(exception), _) => {
                format!("{step}::Throws(\"{}\")", exception.escape_default())
            }
            (&Exit::Return(Some(new)), None) => {
                format!("{step}::Returns({}, ())", self.owner.path(new))
            }
            (&Exit::Return(result), _) => {
                let next =
                    method.outcomes[outcome].next.unwrap_or_else(|| shape.arguments(cell)[0]);
                let value = |(item, token): (Option<&Item>, Token)| match item {
                    Some(item) => item.path(token),
                    None => (token == Domain::TRUE).to_string(),
                };
                let value = returns.zip(result).map_or_else(|| "()".to_owned(), value);
                format!("{step}::Returns({}, {value})", self.owner.path(next))
            }
        };
        let entry = |(index, cell): (usize, &Cell)| {
            let outcomes: Vec<_> =
                cell.results.iter().map(|outcome| spell(index, outcome)).collect();
            format!("&[{}]", outcomes.join(", "))
        };
        Self::with_table(holes.clone(), self.cells.iter().enumerate().map(entry))
            .with("doc", self.doc("Each way in which the call can end."))
            .with("parameters", self.parameters(false))
            .with("Result", returns.map_or("()", |item| item.map_or("bool", |item| &item.token)))
            .fill(section(TEMPLATE, "method"))
    }
}
