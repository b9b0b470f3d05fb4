//! Types an expression over parameters, and compiles it.
//!
//! One pass finds the types that operands have of their own. A second hands each operator's type
//! down to them, which gives literals and value names their meaning.

use std::sync::Arc;

use super::Checker;
use super::leaf::{Checked, expect, literal_value, named};
use crate::abstraction::{self, Domain, Operation};
use crate::base::diagnostic::{Code, Diagnostic, count, quoted};
use crate::base::source::Span;
use crate::logic::concrete::{Op, Type};
use crate::spad::sort::{Datum, Sort};
use crate::spad::typed::{self, Instruction};
use crate::syntax::ast::{Expr, ExprId, ExprKind, Literal, Name};

struct Node<'e> {
    expr: &'e Expr,
    operands: Vec<usize>,
    /// A literal, with its sign and its brackets.
    literal: Option<Literal>,
    own: Option<Sort>,
    /// `None` within a literal.
    wanted: Option<Sort>,
    code: Vec<Instruction>,
}

fn sort_of(domain: &Arc<Domain>) -> Sort {
    if domain.is_truth() { Sort::Boolean } else { Sort::Abstraction(Arc::clone(domain)) }
}

/// The type of some operands together. A number beside an abstraction stands for its token.
fn common(nodes: &[Node], operands: &[usize]) -> Option<Sort> {
    let mut own = operands.iter().filter_map(|&operand| nodes[operand].own.as_ref());
    own.clone().find(|sort| matches!(sort, Sort::Abstraction(_))).or(own.next()).cloned()
}

impl Checker<'_> {
    pub(super) fn expression(
        &mut self,
        root: ExprId,
        sort: &Sort,
        variables: &[(Name, Sort)],
    ) -> Option<typed::Code> {
        let (mut nodes, mut stack) = (Vec::<Node>::new(), Vec::<usize>::new());
        for expr in self.exprs.postfix(root) {
            let operands = stack.split_off(stack.len() - expr.kind.operands());
            let inner = || {
                nodes[operands[0]]
                    .literal
                    .clone()
                    .filter(|literal| !matches!(literal, Literal::Text(_)))
            };
            let literal = match &expr.kind {
                ExprKind::Literal(literal) => Some(literal.clone()),
                ExprKind::Parenthesised => inner(),
                ExprKind::Prefix(symbol) if symbol.text == "-" => inner().map(abstraction::negated),
                _ => None,
            };
            let own = self.own_sort(expr, &operands, &nodes, variables);
            stack.push(nodes.len());
            nodes.push(Node { expr, operands, literal, own, wanted: None, code: Vec::new() });
        }
        nodes.last_mut()?.wanted = Some(sort.clone());
        for position in (0..nodes.len()).rev() {
            let Some(wanted) = nodes[position].wanted.clone() else { continue };
            let step = self.compile(&nodes[position], &wanted, &nodes, variables);
            let (code, sorts) = self.diagnostics.report(step)?;
            nodes[position].code = code;
            for (operand, sort) in nodes[position].operands.clone().into_iter().zip(sorts) {
                nodes[operand].wanted = Some(sort);
            }
        }
        let instructions = nodes.into_iter().flat_map(|node| node.code).collect();
        Some(typed::Code { instructions, span: self.exprs.span(root) })
    }

    fn own_sort(
        &self,
        expr: &Expr,
        operands: &[usize],
        nodes: &[Node],
        variables: &[(Name, Sort)],
    ) -> Option<Sort> {
        match &expr.kind {
            ExprKind::Name(name) if Sort::Boolean.value_named(name).is_some() => {
                Some(Sort::Boolean)
            }
            ExprKind::Name(name) => {
                variables.iter().find(|v| v.0.text == *name).map(|v| v.1.clone())
            }
            ExprKind::Infix(symbol)
                if matches!(symbol.text, "&&" | "||") || Op::infix(symbol.text).is_test() =>
            {
                Some(Sort::Boolean)
            }
            ExprKind::Conditional => common(nodes, &operands[1..]),
            ExprKind::Call { function, .. } => Some(
                self.defined(function, common(nodes, operands).as_ref())
                    .map_or(Sort::INTEGER, |found| sort_of(&found.result)),
            ),
            _ => common(nodes, operands),
        }
    }

    /// An operation that an abstraction defines: that of `hint`, or the only one with this name.
    fn defined(&self, name: &Name, hint: Option<&Sort>) -> Option<Arc<Operation>> {
        let named = self.abstractions.iter().flat_map(|owner| {
            let is_it = |found: &&Arc<Operation>| {
                found.name == name.text && found.op().is_none() && found.method().is_none()
            };
            owner
                .operations
                .iter()
                .map(|written| &written.operation)
                .filter(is_it)
                .map(move |found| (sort_of(&owner.domain), found))
        });
        let named: Vec<_> = named
            .filter(|_| !matches!(hint, Some(Sort::Range(..))) || exact_function(name).is_none())
            .collect();
        let own = named.iter().find(|(owner, _)| hint.is_some_and(|hint| hint.is_like(owner)));
        own.or(named.first().filter(|_| named.len() == 1)).map(|found| Arc::clone(found.1))
    }

    /// A node's own instructions, and the types that its operands must have.
    fn compile(
        &mut self,
        node: &Node,
        wanted: &Sort,
        nodes: &[Node],
        variables: &[(Name, Sort)],
    ) -> Checked<(Vec<Instruction>, Vec<Sort>)> {
        let (span, same) = (node.expr.span, |sort: &Sort| vec![sort.clone(); node.operands.len()]);
        if let Some(literal) = &node.literal {
            return Ok((
                vec![Instruction::Constant(literal_value(literal, wanted, span)?)],
                Vec::new(),
            ));
        }
        let logic = |instruction| {
            expect(wanted, &Sort::Boolean, span).map(|()| (vec![instruction], same(wanted)))
        };
        let op = match &node.expr.kind {
            ExprKind::Name(name) => return Ok((named(name, wanted, span, variables)?, Vec::new())),
            ExprKind::Parenthesised => return Ok((Vec::new(), same(wanted))),
            ExprKind::Conditional => {
                return Ok((
                    vec![Instruction::Conditional],
                    vec![Sort::Boolean, wanted.clone(), wanted.clone()],
                ));
            }
            ExprKind::Call { function, .. } => {
                return self.call(function, node, wanted, common(nodes, &node.operands));
            }
            ExprKind::Prefix(symbol) => match symbol.text {
                "!" if !matches!(wanted, Sort::Abstraction(domain) if domain.ty() == Type::Boolean) =>
                {
                    return logic(Instruction::Not);
                }
                "+" => return Ok((Vec::new(), same(wanted))),
                "-" => Op::Neg,
                _ => Op::Not,
            },
            ExprKind::Infix(symbol) if symbol.text == "&&" => return logic(Instruction::AndAlso),
            ExprKind::Infix(symbol) if symbol.text == "||" => return logic(Instruction::OrElse),
            ExprKind::Infix(symbol) => Op::infix(symbol.text),
            ExprKind::Cast(_) | ExprKind::Literal(_) | ExprKind::Probe(_) | ExprKind::Damaged => {
                return Err(None);
            }
        };
        let found = common(nodes, &node.operands).unwrap_or(Sort::INTEGER);
        let operands = match op.is_test() {
            true => expect(wanted, &Sort::Boolean, span).map(|()| found)?,
            false if matches!(wanted, Sort::Abstraction(_)) => wanted.clone(),
            false => expect(wanted, &found, span).map(|()| found)?,
        };
        if matches!(op, Op::Eq | Op::Ne) {
            self.warn_of_vague_token(node, &operands, nodes);
        }
        Ok((vec![self.operator(op, &operands, span)?], same(&operands)))
    }

    fn operator(&mut self, op: Op, operands: &Sort, span: Span) -> Checked<Instruction> {
        let found = match operands {
            Sort::Abstraction(domain) => {
                let owner =
                    self.abstractions.iter().filter(|owner| Arc::ptr_eq(&owner.domain, domain));
                let operation = owner
                    .flat_map(|owner| &owner.operations)
                    .find(|written| written.operation.op() == Some(op));
                operation.map(|written| self.table(&written.operation))
            }
            Sort::Range(..) => Some(Instruction::Exact(op)),
            Sort::Boolean if op.is_bitwise() => Some(Instruction::Exact(op)),
            _ => matches!(op, Op::Eq | Op::Ne).then_some(Instruction::Exact(op)),
        };
        found.ok_or_else(|| {
            let message =
                format!("`{}` does not apply to {}", op.symbol(Type::LONG), operands.describe());
            let help = "match the values one by one on the left, or give the parameter a range";
            Some(
                Diagnostic::new(Code::NoSuchOperation, message)
                    .at(span, "no such operation")
                    .help(help),
            )
        })
    }

    fn table(&mut self, operation: &Arc<Operation>) -> Instruction {
        Instruction::Table(
            self.operations.iter().position(|known| Arc::ptr_eq(known, operation)).unwrap_or_else(
                || {
                    self.operations.push(Arc::clone(operation));
                    self.operations.len() - 1
                },
            ),
        )
    }

    fn call(
        &mut self,
        function: &Name,
        node: &Node,
        wanted: &Sort,
        hint: Option<Sort>,
    ) -> Checked<(Vec<Instruction>, Vec<Sort>)> {
        let (instruction, operands, result) = match (
            self.defined(function, hint.as_ref().or(Some(wanted))),
            exact_function(function),
        ) {
            (Some(found), _) => (
                self.table(&found),
                found.operands.iter().map(sort_of).collect(),
                sort_of(&found.result),
            ),
            (_, Some(op)) => {
                (Instruction::Exact(op), vec![Sort::INTEGER; op.arity()], Sort::INTEGER)
            }
            _ => {
                let error = Diagnostic::new(
                    Code::UnknownName,
                    format!("there is no function {}", quoted(&function.text)),
                );
                let help = "ranges have `abs` and `floorMod`, and an abstraction has what its `operation`s define";
                return Err(Some(error.at(function.span, "unknown").help(help)));
            }
        };
        if operands.len() != node.operands.len() {
            let message =
                format!("{} takes {}", quoted(&function.text), count(operands.len(), "argument"));
            let error = Diagnostic::new(Code::WrongArity, message)
                .at(node.expr.span, format!("given {}", node.operands.len()));
            return Err(Some(error.help("give it that many")));
        }
        expect(wanted, &result, node.expr.span).map(|()| (vec![instruction], operands))
    }

    /// `n != MANY` may be true of `MANY`, which surprises.
    fn warn_of_vague_token(&mut self, node: &Node, sort: &Sort, nodes: &[Node]) {
        let Sort::Abstraction(domain) = sort else { return };
        for operand in node
            .operands
            .iter()
            .map(|&operand| &nodes[operand])
            .filter(|operand| operand.own.is_none())
        {
            let ExprKind::Name(name) = &operand.expr.kind else { continue };
            let is_single = |token| {
                let mut owners =
                    self.abstractions.iter().filter(|owner| Arc::ptr_eq(&owner.domain, domain));
                owners.any(|owner| owner.one_to_one.iter().any(|claim| claim.0 as Datum == token))
            };
            if sort.value_named(name).is_some_and(|token| !is_single(token)) {
                let message = format!(
                    "this compares the values that {} stands for, so it may be both true and false",
                    quoted(name)
                );
                let help = "to test for the token, write it in place of the variable; if it has one value, compare with that";
                self.diagnostics.push(
                    Diagnostic::new(Code::VagueToken, message)
                        .at(node.expr.span, "by the table")
                        .help(help),
                );
            }
        }
    }
}

fn exact_function(name: &Name) -> Option<Op> {
    [Op::Abs, Op::FloorMod].into_iter().find(|op| op.name() == name.text)
}
