//! Prints a domain's blocks, in any language with C's operators and statements.
//!
//! The code is total: where a block is proved not to divide by zero, the division still has a result.

use std::collections::{BTreeSet, HashMap};

use dashu_int::IBig;

use super::emptiness::Emptiness;
use super::guards::Text;
use super::namespace::Namespace;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::domain::{Domains, Loop, Origin, Role, Routine, Statement};
use crate::logic::concrete::integer::magnitude;
use crate::logic::concrete::{Node, NodeId, Op, Type, Value};
use crate::typing::{BlockId, Call, Callee, DomainId, Sort};

/// A longer expression gets a name, so that lines stay readable and compilers meet no deep one.
const LONGEST_INLINE: usize = 100;

/// The least and the greatest value.
pub(super) type Range = [IBig; 2];

/// An error is the reason why the language cannot express something.
pub(super) trait Language {
    /// The type in which to compute `integral` values in this range, or in any.
    fn integer_type(&self, range: Option<&Range>) -> Result<Type, &'static str>;
    fn constant(&self, value: &Value, ty: Type) -> Text;
    fn apply(&mut self, op: Op, ty: Type, a: &Text, b: &Text) -> Text;
    fn cast(&mut self, from: Type, to: Type, a: &Text) -> Result<Text, &'static str>;
    fn choose(&self, test: &Text, then: &Text, otherwise: &Text) -> Text;
    /// `first` is the sort of the first argument, or of the result if there is none.
    fn call(&mut self, call: &Call, first: &Sort, arguments: &[Text]) -> Text;
    /// Calls a version of the block that does not test for `{}`, if the language has those.
    fn call_unchecked(&mut self, _: BlockId, _: &[Text]) -> Option<Text> {
        None
    }
    /// A name for a variable, like the user's.
    fn variable(&self, name: &str) -> String;
    fn declare(&self, name: &str, is_mutable: bool) -> String;
    fn condition(&self, test: &Text) -> String;
    /// The line that ends a function.
    fn last_return(&self, value: &Text) -> String;
    /// The lines that open a loop whose counter is a `long`, and that which ends its body.
    fn count(&self, counter: &str, first: i64, last: i64) -> (Vec<String>, Option<String>);
}

/// The blocks to generate for some of the domains of a file, with all that they need.
pub(super) fn needed_blocks(domains: &Domains, operations: Option<&[String]>) -> BTreeSet<BlockId> {
    let is_wanted = |&block: &BlockId| {
        let block = &domains.blocks[block];
        let operation = match &block.role {
            Role::Meaning | Role::Rank => return false,
            Role::Convert(_) => &block.name,
            role => match role.operation() {
                Some(operation) => &operation.name,
                None => return true,
            },
        };
        operations.is_none_or(|chosen| chosen.contains(operation))
    };
    let (mut needed, mut reached) = (BTreeSet::new(), BTreeSet::new());
    let (mut pending, mut pending_domains) = (Vec::new(), Vec::from_iter(domains.defined()));
    while !pending.is_empty() || !pending_domains.is_empty() {
        for domain in pending_domains.drain(..).filter(|&domain| reached.insert(domain)) {
            pending.extend(domains.blocks_of(domain).map(|(id, _)| id).filter(is_wanted));
        }
        let Some(id) = pending.pop().filter(|&id| needed.insert(id)) else { continue };
        let block = &domains.blocks[id];
        pending.extend(domains.callees(block));
        pending_domains.push(block.domain);
        pending_domains.extend(if let Role::Convert(target) = block.role {
            Some(target)
        } else {
            None
        });
    }
    needed
}

pub(super) fn domains_of(domains: &Domains, blocks: &BTreeSet<BlockId>) -> BTreeSet<DomainId> {
    blocks.iter().map(|&block| domains.blocks[block].domain).collect()
}

pub(super) fn cannot_generate(domains: &Domains, domain: DomainId, reason: &str) -> Diagnostic {
    Diagnostic::new(Code::CannotGenerate, format!("{} cannot be generated: {reason}", quoted(&domains.carriers[domain].name)))
        .at(domains.all[domain].span, "this domain")
        .help("use a machine type of at most 64 bits, and `addOverflows` and the like in place of `integral`")
}

/// A block's parameters and the lines of its body.
pub(super) struct Printed {
    pub parameters: Vec<(String, Sort)>,
    pub lines: Vec<String>,
}

pub(super) fn print(
    domains: &Domains,
    id: BlockId,
    tests_for_empty: bool,
    language: &mut impl Language,
    variables: Namespace,
) -> Result<Printed, Diagnostic> {
    let block = &domains.blocks[id];
    let routine = &block.routine;
    let (texts, lines) = Default::default();
    let mut printer = Printer {
        routine,
        language,
        variables,
        texts,
        uses: uses(routine),
        ranges: ranges(routine),
        // Elsewhere the tests are few, or the compiler sees through them.
        filled: routine.has_loop().then(|| Emptiness::new(domains).filled(id)),
        lines,
        depth: 0,
    };
    let mut parameters = Vec::new();
    for parameter in &routine.parameters {
        let name = printer.fresh(&parameter.name);
        printer.texts.insert(parameter.node, Text::atom(name.clone()));
        parameters.push((name, routine.sort_of(parameter.node)));
    }
    let skipped = if tests_for_empty { 0 } else { routine.cases_for_empty };
    printer.statements(&routine.body[skipped..], true).map_err(|reason| {
        let error = cannot_generate(domains, block.domain, reason);
        if let Origin::Written(header) = block.origin {
            error.at(header, "in this block")
        } else {
            error
        }
    })?;
    Ok(Printed { parameters, lines: printer.lines })
}

/// How often each node is needed for the result.
fn uses(routine: &Routine) -> Vec<u32> {
    let (mut uses, mut pending) = (vec![0; routine.nodes.len()], Vec::from_iter(&routine.body));
    while let Some(statement) = pending.pop() {
        match statement {
            Statement::Let { .. } => {}
            Statement::Return { guard, value, .. } => {
                [guard, value].iter().for_each(|root| uses[root.index()] += 1)
            }
            Statement::Loop(Loop { state, body, .. }) => {
                pending.extend(body);
                state
                    .iter()
                    .flat_map(|variable| [variable.initial, variable.next])
                    .for_each(|root| uses[root.index()] += 1);
            }
        }
    }
    for node in routine.nodes.ids().rev() {
        if uses[node.index()] > 0 {
            routine.operands(node).iter().for_each(|operand| uses[operand.index()] += 1);
        }
    }
    uses
}

/// Interval analysis, by which an `integral` is computed in a machine type that cannot overflow.
fn ranges(routine: &Routine) -> Vec<Option<Range>> {
    let mut ranges: Vec<Option<Range>> = Vec::new();
    for (node, ty) in routine.nodes.iter() {
        let of = |id: NodeId| ranges[id.index()].clone();
        let hull = |ends: &[IBig]| Some([ends.iter().min()?.clone(), ends.iter().max()?.clone()]);
        let range = || match (node, ty) {
            (_, Type::Machine(machine)) => Some([machine.min(), machine.max()]),
            (Node::Constant(Value::Integer(number)), _) => Some([number.clone(), number.clone()]),
            (&Node::Cast(_, operand), Type::Integral) => of(operand),
            (&Node::If(_, then, otherwise), Type::Integral) => {
                hull(&[of(then)?, of(otherwise)?].concat())
            }
            (&Node::Apply(op, _, a, b), Type::Integral) => {
                let ([low, high], [least, most]) = (of(a)?, of(b)?);
                let [left, right] = [[&low, &high], [&least, &most]]
                    .map(|ends| magnitude(ends[0]).max(magnitude(ends[1])));
                let around_zero = |size: IBig, can_be_negative: bool| {
                    Some([if can_be_negative { -&size } else { IBig::ZERO }, size])
                };
                match op {
                    Op::Add => Some([low + least, high + most]),
                    Op::Sub => Some([low - most, high - least]),
                    Op::Neg => Some([-high, -low]),
                    Op::Mul => hull(&[&low * &least, &low * &most, &high * &least, &high * &most]),
                    Op::Div => around_zero(left, low.min(least) < IBig::ZERO),
                    Op::Rem => around_zero(left.min(right), low < IBig::ZERO),
                    Op::FloorMod => around_zero(right, least < IBig::ZERO),
                    _ => around_zero(left.max(right), false),
                }
            }
            _ => None,
        };
        ranges.push(range());
    }
    ranges
}

struct Printer<'a, L> {
    routine: &'a Routine,
    language: &'a mut L,
    variables: Namespace,
    /// Of the nodes that are in scope.
    texts: HashMap<NodeId, Text>,
    uses: Vec<u32>,
    ranges: Vec<Option<Range>>,
    filled: Option<Vec<bool>>,
    lines: Vec<String>,
    depth: usize,
}

type Printing<T> = Result<T, &'static str>;

impl<L: Language> Printer<'_, L> {
    fn fresh(&mut self, name: &str) -> String {
        self.variables.claim(&self.language.variable(name))
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.lines.push("    ".repeat(self.depth) + line.as_ref());
    }

    fn bind(&mut self, name: &str, value: &Text, is_mutable: bool) -> Text {
        let name = self.fresh(name);
        self.line(format!("{} = {};", self.language.declare(&name, is_mutable), value.code));
        Text::atom(name)
    }

    fn within_braces(&mut self, work: impl FnOnce(&mut Self) -> Printing<()>) -> Printing<()> {
        let outer = self.texts.clone();
        self.depth += 1;
        work(self)?;
        (self.depth, self.texts) = (self.depth - 1, outer);
        self.line("}");
        Ok(())
    }

    /// Gives whether they always return.
    fn statements(&mut self, statements: &[Statement], is_outermost: bool) -> Printing<bool> {
        for (position, statement) in statements.iter().enumerate() {
            match statement {
                Statement::Let { variable, .. } if self.uses[variable.node.index()] > 0 => {
                    self.expression(variable.node, Some(&variable.name))?;
                }
                Statement::Let { .. } => {}
                &Statement::Return { guard, value, .. } => {
                    match self.routine.nodes.as_constant(guard) {
                        Some(&Value::FALSE) if !is_outermost || position + 1 < statements.len() => {
                        }
                        // Some case is proved to be true, so the last needs no test.
                        constant
                            if is_outermost
                                && (constant.is_some() || position + 1 == statements.len()) =>
                        {
                            let value = self.expression(value, None)?;
                            self.line(self.language.last_return(&value));
                            return Ok(true);
                        }
                        _ => {
                            let guard = self.expression(guard, None)?;
                            self.line(format!("if {} {{", self.language.condition(&guard)));
                            self.within_braces(|printer| {
                                let value = printer.expression(value, None)?;
                                printer.line(format!("return {};", value.code));
                                Ok(())
                            })?;
                        }
                    }
                }
                Statement::Loop(looped) => self.repeat(looped)?,
            }
        }
        Ok(false)
    }

    fn repeat(&mut self, looped: &Loop) -> Printing<()> {
        for variable in &looped.state {
            let initial = self.operand(variable.initial, self.type_of(variable.last)?)?;
            let name = self.bind(&variable.current.name, &initial, true);
            self.texts.extend([(variable.current.node, name.clone()), (variable.last, name)]);
        }
        if looped.range.is_empty() {
            return Ok(());
        }
        let counter = self.fresh("round");
        let (opening, step) =
            self.language.count(&counter, *looped.range.start(), *looped.range.end());
        opening.into_iter().for_each(|line| self.line(line));
        self.within_braces(|printer| {
            let index = printer.language.cast(
                Type::LONG,
                printer.type_of(looped.index.node)?,
                &Text::atom(counter),
            )?;
            let index = printer.bind(&looped.index.name, &index, false);
            printer.texts.insert(looped.index.node, index);
            printer.statements(&looped.body, false)?;
            let mut assignments = Vec::new();
            for variable in &looped.state {
                let mut next = printer.operand(variable.next, printer.type_of(variable.last)?)?;
                if looped.state.len() > 1 {
                    next = printer.bind("next", &next, false);
                }
                assignments
                    .push(format!("{} = {};", printer.texts[&variable.last].code, next.code));
            }
            assignments.into_iter().chain(step).for_each(|line| printer.line(line));
            Ok(())
        })
    }

    /// The type that holds a node's value.
    fn type_of(&self, node: NodeId) -> Printing<Type> {
        self.common_type(&[node])
    }

    fn common_type(&self, nodes: &[NodeId]) -> Printing<Type> {
        let ty = self.routine.nodes.type_of(nodes[0]);
        if ty == Type::Real {
            return Err("it computes with `real`");
        } else if ty != Type::Integral {
            return Ok(ty);
        }
        let integers = nodes.iter().filter(|&&node| self.routine.nodes.type_of(node) == ty);
        let ends =
            integers.map(|node| self.ranges[node.index()].clone()).collect::<Option<Vec<_>>>();
        let ends = ends.map(|ends| ends.concat());
        let range =
            ends.and_then(|ends| Some([ends.iter().min()?.clone(), ends.iter().max()?.clone()]));
        self.language.integer_type(range.as_ref())
    }

    /// A node's value as one of the type `to`, which holds it.
    fn operand(&mut self, node: NodeId, to: Type) -> Printing<Text> {
        let (from, text) = (self.type_of(node)?, self.expression(node, None)?);
        match self.routine.nodes.as_constant(node) {
            _ if from == to => Ok(text),
            Some(value)
                if self.routine.nodes.type_of(node) == Type::Integral
                    && to.integer(value.as_integer().expect("it is one").clone()).is_some() =>
            {
                Ok(self.language.constant(value, to))
            }
            _ => self.language.cast(from, to, &text),
        }
    }

    fn expression(&mut self, root: NodeId, name: Option<&str>) -> Printing<Text> {
        for node in self.routine.needed(root, |node| self.texts.contains_key(&node)) {
            let mut text = self.node(node)?;
            let is_field = |call: &Call| matches!(call.callee, Callee::Part(_) | Callee::Empty);
            let is_trivial = self.routine.nodes.as_constant(node).is_some()
                || self.routine.call(node).is_some_and(is_field) && !text.code.contains(' ');
            let name = name.filter(|_| node == root);
            let is_long = text.code.len() > LONGEST_INLINE && node != root;
            if name.is_some() || !is_trivial && (self.uses[node.index()] > 1 || is_long) {
                text = self.bind(name.unwrap_or("t"), &text, false);
            }
            self.texts.insert(node, text);
        }
        Ok(self.texts[&root].clone())
    }

    /// Its operands have their texts.
    fn node(&mut self, node: NodeId) -> Printing<Text> {
        let (routine, ty) = (self.routine, self.type_of(node)?);
        Ok(match routine.nodes[node] {
            Node::Constant(Value::Boolean(truth)) => Text::atom(truth.to_string()),
            Node::Constant(ref value) => self.language.constant(value, ty),
            Node::Cast(_, operand) => self.operand(operand, ty)?,
            Node::Apply(Op::Not, _, operand, _) if ty == Type::Boolean => {
                Text::compound(format!("!{}", self.texts[&operand].operand()))
            }
            Node::Apply(op, _, a, b) => {
                let common = self.common_type(&[a, b, node])?;
                let (a, b) = (self.operand(a, common)?, self.operand(b, common)?);
                let result = self.language.apply(op, common, &a, &b);
                if op.is_test() || common == ty {
                    result
                } else {
                    self.language.cast(common, ty, &result)?
                }
            }
            Node::All(ref parts) | Node::Any(ref parts) => {
                let connective =
                    if let Node::All(_) = routine.nodes[node] { " && " } else { " || " };
                Text::compound(
                    Vec::from_iter(parts.iter().map(|part| self.texts[part].operand()))
                        .join(connective),
                )
            }
            Node::If(test, then, otherwise) => {
                let (then, otherwise) = (self.operand(then, ty)?, self.operand(otherwise, ty)?);
                self.language.choose(&self.texts[&test], &then, &otherwise)
            }
            Node::Variable(index) => {
                let call = &routine.calls[index];
                let argument = |&argument: &NodeId| match routine.nodes.type_of(argument) {
                    Type::Integral => self.operand(argument, self.language.integer_type(None)?),
                    _ => Ok(self.texts[&argument].clone()),
                };
                let arguments =
                    call.arguments.iter().map(argument).collect::<Printing<Vec<_>>>()?;
                let first = call
                    .arguments
                    .first()
                    .map_or(call.sort.clone(), |&first| routine.sort_of(first));
                let are_filled =
                    |filled: &Vec<bool>| call.arguments.iter().all(|node| filled[node.index()]);
                let unchecked = match call.callee {
                    Callee::Block(block)
                        if matches!(first, Sort::Element(_))
                            && !arguments.is_empty()
                            && self.filled.as_ref().is_some_and(are_filled) =>
                    {
                        self.language.call_unchecked(block, &arguments)
                    }
                    _ => None,
                };
                unchecked.unwrap_or_else(|| self.language.call(call, &first, &arguments))
            }
            Node::Traps(_) => unreachable!("no block can ask about a trap"),
        })
    }
}

/// What a block gives, for its documentation. `names` are those of its parameters.
pub(super) fn describe(domains: &Domains, id: BlockId, names: &[String]) -> String {
    let block = &domains.blocks[id];
    let quote =
        |position: usize| names.get(position).map(|name| format!("`{name}`")).unwrap_or_default();
    let (first, second) = (quote(0), quote(1));
    let formula = block.role.operation().map(|operation| {
        let variables = Vec::from_iter(
            ["x", "y", "z", "w", "v", "u", "t", "s"][..operation.arity]
                .iter()
                .map(|&name| name.to_owned()),
        );
        let operands = names[names.len() - operation.arity..].iter().zip(&variables);
        let given = operands.map(|(name, variable)| format!("`{variable}` in `{name}`"));
        (
            format!("`{}`", operation.spell(domains.carriers[block.domain].ty, &variables)),
            crate::base::diagnostic::list(given, "and"),
        )
    });
    let (formula, given) = formula.unwrap_or_default();
    match &block.role {
        Role::Contains => format!("Whether {second} is a member."),
        Role::Abstract => format!("An element that contains {first}."),
        Role::Join => {
            format!("An element that contains the members of {first} and those of {second}.")
        }
        Role::Meet => {
            format!("An element that contains the members that {first} and {second} share.")
        }
        Role::Order => format!("Whether each member of {first} is known to be in {second}."),
        Role::Widen => "Like `join`, but an element can be widened only finitely often.".to_owned(),
        Role::Transfer(operation) if operation.is_test => {
            format!("The outcomes of {formula}, for {given}.")
        }
        Role::Transfer(_) => {
            format!("An element that contains each result of {formula}, for {given}.")
        }
        Role::Narrow(..) => format!(
            "What the operands can still be once {formula} has given `outcome`, for {given}."
        ),
        Role::Backward(_) => {
            format!("What the operands can still be once {formula} is in {first}, for {given}.")
        }
        Role::Convert(_) => {
            "An element that contains each member, cast to the other domain's type.".to_owned()
        }
        Role::Reduced => "The element with these factors, each sharpened by the others.".to_owned(),
        _ => String::new(),
    }
}
