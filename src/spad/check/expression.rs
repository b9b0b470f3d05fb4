//! Types an expression over parameters, and compiles it.
//!
//! One pass, bottom up, infers the types that operands have by themselves. A second, top down, hands
//! each operator's type to its operands, which gives literals and the names of values their meaning.

use std::sync::Arc;

use super::Checker;
use super::leaf::{Checked, expect, literal_value, named};
use crate::abstraction::{Abstraction, Domain, Operation};
use crate::base::diagnostic::{Code, Diagnostic, count, quoted};
use crate::base::source::Span;
use crate::logic::concrete::{Op, Type};
use crate::spad::sort::{Datum, Sort};
use crate::spad::typed::{self, Instruction, Variable};
use crate::syntax::ast::{Expr, ExprId, ExprKind, Literal, Name};

struct Node<'e> {
    expr: &'e Expr,
    operands: Vec<usize>,
    /// A literal, with its sign and its brackets.
    literal: Option<Literal>,
    inferred: Option<Sort>,
    /// `None` within a literal.
    wanted: Option<Sort>,
    code: Vec<Instruction>,
}

fn sort_of(domain: &Arc<Domain>) -> Sort {
    if domain.is_truth() { Sort::Boolean } else { Sort::Abstraction(Arc::clone(domain)) }
}

/// The type of some operands together. A number beside an abstraction stands for its token.
fn common(nodes: &[Node], operands: &[usize]) -> Option<Sort> {
    let mut sorts = operands.iter().filter_map(|&operand| nodes[operand].inferred.as_ref());
    sorts.clone().find(|sort| matches!(sort, Sort::Abstraction(_))).or(sorts.next()).cloned()
}

impl Checker<'_> {
    pub fn expression(
        &mut self,
        root: ExprId,
        sort: &Sort,
        variables: &[Variable],
    ) -> Option<typed::Code> {
        let (mut nodes, mut stack) = (Vec::<Node>::new(), Vec::<usize>::new());
        for expr in self.exprs.postfix(root) {
            let operands = stack.split_off(stack.len() - expr.kind.operands());
            let is_number = |literal: &Literal| !matches!(literal, Literal::Text(_));
            let inner = || nodes[operands[0]].literal.clone().filter(is_number);
            let literal = match &expr.kind {
                ExprKind::Literal(literal) => Some(literal.clone()),
                ExprKind::Parenthesised => inner(),
                ExprKind::Prefix(symbol) if symbol.text == "-" => {
                    inner().map(crate::typing::negated)
                }
                _ => None,
            };
            let inferred = self.infer(expr, &operands, &nodes, variables);
            stack.push(nodes.len());
            nodes.push(Node { expr, operands, literal, inferred, wanted: None, code: Vec::new() });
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

    fn infer(
        &self,
        expr: &Expr,
        operands: &[usize],
        nodes: &[Node],
        variables: &[Variable],
    ) -> Option<Sort> {
        let is_test = |text| matches!(text, "&&" | "||") || Op::infix(text).is_test();
        match &expr.kind {
            ExprKind::Name(name) if Sort::Boolean.value_named(name).is_some() => {
                Some(Sort::Boolean)
            }
            ExprKind::Name(name) => {
                Some(variables.iter().find(|known| known.name.text == *name)?.sort.clone())
            }
            ExprKind::Infix(symbol) if is_test(symbol.text) => Some(Sort::Boolean),
            ExprKind::Conditional => common(nodes, &operands[1..]),
            ExprKind::Call { function, .. } => {
                let defined = self.defined(function, common(nodes, operands).as_ref());
                Some(defined.map_or(Sort::INTEGER, |found| sort_of(&found.result)))
            }
            _ => common(nodes, operands),
        }
    }

    /// An operation that an abstraction defines: that of `hint`, or the only one with this name.
    fn defined(&self, name: &Name, hint: Option<&Sort>) -> Option<Arc<Operation>> {
        let named = self.abstractions.iter().flat_map(|owner| {
            let is_named = |found: &&Arc<Operation>| {
                found.name == name.text && found.op().is_none() && found.method().is_none()
            };
            let operations = owner.operations.iter().map(|written| &written.operation);
            operations.filter(is_named).map(move |found| (sort_of(&owner.domain), found))
        });
        let is_exact = matches!(hint, Some(Sort::Range(..))) && exact_function(name).is_some();
        let named: Vec<_> = named.filter(|_| !is_exact).collect();
        let hinted = named.iter().find(|(owner, _)| hint.is_some_and(|hint| hint.is_like(owner)));
        hinted.or(named.first().filter(|_| named.len() == 1)).map(|&(_, found)| Arc::clone(found))
    }

    fn abstraction_of(&self, domain: &Arc<Domain>) -> Option<&Abstraction> {
        self.abstractions.iter().find(|owner| Arc::ptr_eq(&owner.domain, domain))
    }

    /// A node's instructions, and the types that its operands must have.
    fn compile(
        &mut self,
        node: &Node,
        wanted: &Sort,
        nodes: &[Node],
        variables: &[Variable],
    ) -> Checked<(Vec<Instruction>, Vec<Sort>)> {
        let (span, same) = (node.expr.span, |sort: &Sort| vec![sort.clone(); node.operands.len()]);
        if let Some(literal) = &node.literal {
            let value = literal_value(literal, wanted, span)?;
            return Ok((vec![Instruction::Constant(value)], Vec::new()));
        }
        let logic = |instruction| {
            expect(wanted, &Sort::Boolean, span).map(|()| (vec![instruction], same(wanted)))
        };
        let wants_token = matches!(wanted, Sort::Abstraction(of) if of.ty() == Type::Boolean);
        let op = match &node.expr.kind {
            ExprKind::Name(name) => return Ok((named(name, wanted, span, variables)?, Vec::new())),
            ExprKind::Parenthesised => return Ok((Vec::new(), same(wanted))),
            ExprKind::Conditional => {
                let operands = vec![Sort::Boolean, wanted.clone(), wanted.clone()];
                return Ok((vec![Instruction::Conditional], operands));
            }
            ExprKind::Call { function, .. } => {
                return self.call(function, node, wanted, common(nodes, &node.operands));
            }
            ExprKind::Prefix(symbol) => match symbol.text {
                "!" if !wants_token => return logic(Instruction::Not),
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
                let operations =
                    self.abstraction_of(domain).map_or(&[][..], |owner| &owner.operations);
                let found = operations.iter().find(|written| written.operation.op() == Some(op));
                found.map(|written| Arc::clone(&written.operation)).map(|found| self.table(&found))
            }
            Sort::Range(..) => Some(Instruction::Exact(op)),
            Sort::Boolean if op.is_bitwise() => Some(Instruction::Exact(op)),
            _ => matches!(op, Op::Eq | Op::Ne).then_some(Instruction::Exact(op)),
        };
        found.ok_or_else(|| {
            let message =
                format!("`{}` does not apply to {}", op.symbol(Type::LONG), operands.describe());
            let help = "match the values one by one on the left, or give the parameter a range";
            let error = Diagnostic::new(Code::NoSuchOperation, message);
            Some(error.at(span, "no such operation").help(help))
        })
    }

    fn table(&mut self, operation: &Arc<Operation>) -> Instruction {
        let known = self.operations.iter().position(|known| Arc::ptr_eq(known, operation));
        Instruction::Table(known.unwrap_or_else(|| {
            self.operations.push(Arc::clone(operation));
            self.operations.len() - 1
        }))
    }

    fn call(
        &mut self,
        function: &Name,
        node: &Node,
        wanted: &Sort,
        hint: Option<Sort>,
    ) -> Checked<(Vec<Instruction>, Vec<Sort>)> {
        let defined = self.defined(function, hint.as_ref().or(Some(wanted)));
        let (instruction, operands, result) = match (defined, exact_function(function)) {
            (Some(found), _) => {
                let operands = found.operands.iter().map(sort_of).collect();
                (self.table(&found), operands, sort_of(&found.result))
            }
            (_, Some(op)) => {
                (Instruction::Exact(op), vec![Sort::INTEGER; op.arity()], Sort::INTEGER)
            }
            _ => {
                let message = format!("there is no function {}", quoted(&function.text));
                let error = Diagnostic::new(Code::UnknownName, message);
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
        let singles = self.abstraction_of(domain).map_or(&[][..], |owner| &owner.one_to_one);
        let singles: Vec<_> = singles.iter().map(|claim| claim.token as Datum).collect();
        let operands = node.operands.iter().map(|&operand| &nodes[operand]);
        for operand in operands.filter(|operand| operand.inferred.is_none()) {
            let ExprKind::Name(name) = &operand.expr.kind else { continue };
            if sort.value_named(name).is_some_and(|token| !singles.contains(&token)) {
                let values = format!("the values that {} stands for", quoted(name));
                let message = format!("this compares {values}, so it may be both true and false");
                let help = "to test for the token, write it in place of the variable; if it has one value, compare with that";
                let warning = Diagnostic::new(Code::VagueToken, message);
                self.diagnostics.push(warning.at(node.expr.span, "by the table").help(help));
            }
        }
    }
}

fn exact_function(name: &Name) -> Option<Op> {
    [Op::Abs, Op::FloorMod].into_iter().find(|op| op.name() == name.text)
}
