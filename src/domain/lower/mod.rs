//! Symbolic execution of blocks. Calls are inlined and loops unrolled, or cut at their invariants.
//!
//! The result is a formula that cannot trap, with a second that says when the block fails. Constants
//! are folded, so on constant arguments this is also the evaluator that replays a counterexample.

mod loops;

use std::collections::HashMap;

use super::{Domains, Role, Routine, Statement};
use crate::base::source::Span;
use crate::logic::concrete::{Node, NodeId, Op, Type, Value};
use crate::logic::solver::Query;
use crate::typing::{BlockId, Call, Callee, DomainId, Graph, Sort};

/// Past this many nodes, or statements run, a block is too large to prove.
pub(super) const MAX_SIZE: usize = 1 << 19;

/// A value of any sort as numbers and booleans. An element's first says whether it is empty.
pub(crate) type Parts = Vec<NodeId>;

#[derive(Clone)]
pub(super) enum Fault {
    DividesByZero,
    NoCase,
    ReadsEmpty,
    BreaksInvariant(DomainId, Parts),
}

#[derive(Clone)]
pub(super) struct Failure {
    pub condition: NodeId,
    /// Known only if the condition is the constant `true`.
    pub cause: Option<(Fault, Option<Span>)>,
}

#[derive(Clone)]
pub(super) struct Lowered {
    pub parts: Parts,
    pub failure: Failure,
}

/// The part of a proof by induction that one run covers.
#[derive(Clone, Copy)]
pub(super) struct Cut<'a> {
    pub members: &'a [NodeId],
    /// How many loops with invariants are passed over, by assuming those.
    pub passed: usize,
    /// Of the next such loop, whether the run takes the first round or any later one.
    pub is_first_round: bool,
}

pub(super) struct Run {
    pub result: Lowered,
    /// The case that gave the result, if the arguments are constants.
    pub case: Option<Span>,
    /// What follows is for a run that is cut. It may end at an invariant, and not return.
    pub has_returned: NodeId,
    pub breaks_invariant: NodeId,
    pub assumed_invariants: Vec<NodeId>,
    /// True of the variables that stand for a loop's state, whatever the members are.
    pub ranges: Vec<NodeId>,
}

pub(crate) struct Lowering<'d> {
    domains: &'d Domains,
    pub graph: Graph,
    pub variables: Vec<Type>,
    /// With whether the operators in it were summarised.
    calls: HashMap<(BlockId, Vec<Parts>, bool), Lowered>,
    statements_run: usize,
    /// If present, a call of an operator gives any element, and is listed here.
    pub(super) summarised: Option<Vec<Summarised>>,
    /// Each element and value that `contains` has been asked about.
    pub(super) memberships: Vec<(Parts, NodeId)>,
}

pub(super) struct Summarised {
    pub block: BlockId,
    pub arguments: Vec<Parts>,
    pub result: Parts,
}

/// One call of a routine.
struct Frame<'d, 'c> {
    routine: &'d Routine,
    values: HashMap<NodeId, Lowered>,
    /// Whether the run gets here.
    is_live: NodeId,
    returns: Vec<(NodeId, Parts)>,
    cut: Option<Cut<'c>>,
    run: Run,
}

impl<'d> Lowering<'d> {
    pub fn new(domains: &'d Domains) -> Self {
        let (graph, variables, calls, memberships) = Default::default();
        Self { domains, graph, variables, calls, statements_run: 0, summarised: None, memberships }
    }

    pub(super) fn is_too_large(&self) -> bool {
        self.graph.nodes.len().max(self.statements_run) > MAX_SIZE
    }

    pub(super) fn query(&self, premises: &[NodeId], goal: NodeId) -> Query {
        Query::new(&self.graph.nodes, &self.variables, premises, goal)
    }

    /// The fields of an element, and those of its factors.
    pub(super) fn fields(&self, sort: &Sort, parts: &[NodeId]) -> Parts {
        if let Sort::Scalar(_) = sort {
            return parts.to_vec();
        }
        self.split(sort, parts).iter().flat_map(|(sort, parts)| self.fields(sort, parts)).collect()
    }

    /// The elements of a tuple, or else the value itself.
    pub(super) fn components<'p>(
        &self,
        sort: &Sort,
        parts: &'p [NodeId],
    ) -> Vec<(Sort, &'p [NodeId])> {
        if let Sort::Tuple(_) = sort {
            self.split(sort, parts)
        } else {
            vec![(sort.clone(), parts)]
        }
    }

    /// Whether a domain's invariant is true of these fields, which are numbers and booleans.
    pub fn is_element(&mut self, domain: DomainId, fields: &[Value]) -> bool {
        let mut values = fields.iter().cloned();
        let element = self.build(&Sort::Element(domain), &mut |lowering, ty| {
            lowering.graph.constant(values.next().expect("one for each field"), ty)
        });
        let is_valid = self.is_well_formed(&Sort::Element(domain), &element);
        self.is(is_valid, true)
    }

    pub(super) fn truth(&mut self, truth: bool) -> NodeId {
        self.graph.constant(Value::Boolean(truth), Type::Boolean)
    }

    pub(super) fn is(&self, node: NodeId, truth: bool) -> bool {
        self.graph.nodes.as_constant(node) == Some(&Value::Boolean(truth))
    }

    /// Nothing traps here, so a constant decides wherever it stands.
    fn connect(&mut self, is_all: bool, parts: impl IntoIterator<Item = NodeId>) -> NodeId {
        let parts = Vec::from_iter(parts);
        let decisive = parts.iter().copied().find(|&part| self.is(part, !is_all));
        decisive.unwrap_or_else(|| self.graph.chain(is_all, parts))
    }

    pub(super) fn all(&mut self, parts: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.connect(true, parts)
    }

    pub(super) fn any(&mut self, parts: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.connect(false, parts)
    }

    fn select(&mut self, condition: NodeId, then: &[NodeId], otherwise: &[NodeId]) -> Parts {
        let part = |(&a, &b)| if a == b { a } else { self.graph.choose(condition, a, b) };
        then.iter().zip(otherwise).map(part).collect()
    }

    pub(super) fn variable(&mut self, ty: Type) -> NodeId {
        self.variables.push(ty);
        self.graph.add(Node::Variable(self.variables.len() - 1), ty)
    }

    /// A value whose elements are not empty, with each number or boolean from `scalar`.
    pub(super) fn build(
        &mut self,
        sort: &Sort,
        scalar: &mut dyn FnMut(&mut Self, Type) -> NodeId,
    ) -> Parts {
        let mut parts = match *sort {
            Sort::Scalar(ty) => vec![scalar(self, ty)],
            Sort::Element(_) => vec![self.truth(false)],
            _ => Vec::new(),
        };
        for part in sort.parts(&self.domains.carriers) {
            parts.extend(self.build(&part, scalar));
        }
        parts
    }

    fn zero(&mut self, sort: &Sort) -> Parts {
        self.build(sort, &mut |lowering, ty| lowering.graph.constant(ty.zero(), ty))
    }

    fn width(&self, sort: &Sort) -> usize {
        let inner =
            sort.parts(&self.domains.carriers).iter().map(|part| self.width(part)).sum::<usize>();
        inner + usize::from(matches!(sort, Sort::Scalar(_) | Sort::Element(_)))
    }

    /// Each field or component, with its sort.
    pub(super) fn split<'p>(&self, sort: &Sort, parts: &'p [NodeId]) -> Vec<(Sort, &'p [NodeId])> {
        let mut rest = &parts[usize::from(matches!(sort, Sort::Element(_)))..];
        let take = |part: Sort| {
            let taken = rest.split_off(..self.width(&part)).expect("the parts are of that sort");
            (part, taken)
        };
        sort.parts(&self.domains.carriers).into_iter().map(take).collect()
    }

    /// Whether each element in a value is empty or meets its invariant.
    pub(super) fn is_well_formed(&mut self, sort: &Sort, parts: &[NodeId]) -> NodeId {
        let inner = self.split(sort, parts).into_iter();
        let mut conditions: Vec<_> =
            inner.map(|(sort, parts)| self.is_well_formed(&sort, parts)).collect();
        let &Sort::Element(domain) = sort else { return self.all(conditions) };
        let filled = [&[self.truth(false)], &parts[1..]].concat();
        conditions.push(self.holds(domain, "invariant", vec![filled]));
        let is_valid = self.all(conditions);
        self.any([parts[0], is_valid])
    }

    /// Whether a block gives `true`, without failing.
    pub(super) fn holds(&mut self, domain: DomainId, name: &str, arguments: Vec<Parts>) -> NodeId {
        let result = self.call(self.domains.block_named(domain, name), arguments);
        let succeeds = self.graph.not(result.failure.condition);
        self.all([succeeds, result.parts[0]])
    }

    pub(super) fn are_equal(&mut self, sort: &Sort, a: &[NodeId], b: &[NodeId]) -> NodeId {
        if let Sort::Scalar(ty) = sort {
            return self.graph.apply(
                if ty.float().is_some() { Op::Same } else { Op::Eq },
                a[0],
                b[0],
            );
        }
        let pairs = self.split(sort, a).into_iter().zip(self.split(sort, b));
        let alike: Vec<_> = pairs.map(|((sort, a), (_, b))| self.are_equal(&sort, a, b)).collect();
        let alike = self.all(alike);
        let Sort::Element(_) = sort else { return alike };
        let (either, both) = (self.any([a[0], b[0]]), self.all([a[0], b[0]]));
        self.select(either, &[both], &[alike])[0]
    }

    fn failing(&mut self, condition: NodeId, fault: Fault, span: Option<Span>) -> Failure {
        Failure { condition, cause: self.is(condition, true).then_some((fault, span)) }
    }

    fn success(&mut self) -> Failure {
        Failure { condition: self.truth(false), cause: None }
    }

    /// `earlier`, and then `later` if that is reached.
    fn sequence(&mut self, earlier: Failure, is_reached: NodeId, later: &Failure) -> Failure {
        let fails_later = self.all([is_reached, later.condition]);
        let cause = earlier.cause.or(later.cause.clone().filter(|_| self.is(fails_later, true)));
        Failure { condition: self.any([earlier.condition, fails_later]), cause }
    }

    pub(super) fn call(&mut self, block: BlockId, arguments: Vec<Parts>) -> Lowered {
        let callee = &self.domains.blocks[block];
        // These say what soundness is, so to assume a contract in them would be circular.
        let is_definition = matches!(callee.role, Role::Contains | Role::Invariant | Role::Meaning);
        if is_definition && let Some(summarised) = self.summarised.take() {
            let result = self.call(block, arguments);
            self.summarised = Some(summarised);
            return result;
        }
        let key = (block, arguments, self.summarised.is_some());
        if let Some(known) = self.calls.get(&key) {
            return known.clone();
        }
        let arguments = &key.1;
        if callee.role == Role::Contains {
            self.memberships.push((arguments[0].clone(), arguments[1][0]));
        }
        let is_operator = matches!(&callee.role, Role::Transfer(operation) if !operation.is_test);
        let result = if is_operator && self.summarised.is_some() {
            let result = self.arbitrary(&callee.routine.result);
            let call = Summarised { block, arguments: arguments.clone(), result: result.clone() };
            self.summarised.get_or_insert_default().push(call);
            Lowered { parts: result, failure: self.success() }
        } else {
            self.run(block, arguments, None).result
        };
        if callee.role == Role::Abstract {
            self.memberships.push((result.parts.clone(), arguments[0][0]));
        }
        self.calls.insert(key, result.clone());
        result
    }

    pub(super) fn run(&mut self, block: BlockId, arguments: &[Parts], cut: Option<Cut>) -> Run {
        let (routine, never) = (&self.domains.blocks[block].routine, self.truth(false));
        let result = Lowered { parts: self.zero(&routine.result), failure: self.success() };
        let (assumed_invariants, ranges, values, returns) = Default::default();
        let run = Run {
            result,
            case: None,
            has_returned: never,
            breaks_invariant: never,
            assumed_invariants,
            ranges,
        };
        let mut frame = Frame { routine, values, is_live: self.truth(true), returns, cut, run };
        for (parameter, argument) in routine.parameters.iter().zip(arguments) {
            self.assign(&mut frame, parameter.node, argument.clone());
        }
        self.execute(&mut frame, &routine.body);
        let Frame { is_live, returns, mut run, .. } = frame;
        let falls_off = self.failing(is_live, Fault::NoCase, None);
        run.result.failure = self.sequence(run.result.failure, is_live, &falls_off);
        // Where no case is true the result does not matter, so the last needs no test.
        let last = returns.last().map_or(run.result.parts, |(_, parts)| parts.clone());
        run.result.parts =
            returns.iter().rfold(last, |later, (guard, parts)| self.select(*guard, parts, &later));
        run.has_returned = self.any(returns.iter().map(|&(guard, _)| guard));
        run
    }

    fn assign(&mut self, frame: &mut Frame, input: NodeId, parts: Parts) {
        let failure = self.success();
        frame.values.insert(input, Lowered { parts, failure });
    }

    /// Evaluates an expression where `is_reached`, and notes that the block fails if it does.
    fn force(
        &mut self,
        frame: &mut Frame,
        node: NodeId,
        is_reached: NodeId,
        span: Option<Span>,
    ) -> Parts {
        let Lowered { parts, mut failure } = self.evaluate(frame, node);
        failure.cause.iter_mut().for_each(|(_, place)| *place = place.or(span));
        frame.run.result.failure =
            self.sequence(frame.run.result.failure.clone(), is_reached, &failure);
        parts
    }

    fn execute(&mut self, frame: &mut Frame, statements: &[Statement]) {
        for statement in statements {
            self.statements_run += 1;
            if self.is(frame.is_live, false) || self.is_too_large() {
                return;
            }
            match *statement {
                Statement::Let { ref variable, span } => {
                    self.force(frame, variable.node, frame.is_live, span);
                }
                Statement::Return { guard, value, span } => {
                    let guard = self.force(frame, guard, frame.is_live, span)[0];
                    if self.is(guard, false) {
                        continue;
                    }
                    let (is_taken, is_passed) =
                        (self.all([frame.is_live, guard]), self.graph.not(guard));
                    let value = self.force(frame, value, is_taken, span);
                    frame.returns.push((guard, value));
                    frame.is_live = self.all([frame.is_live, is_passed]);
                    frame.run.case = span;
                }
                Statement::Loop(ref looped) => self.repeat(frame, looped),
            }
        }
    }

    /// A value whose elements may be empty too.
    fn arbitrary(&mut self, sort: &Sort) -> Parts {
        let zero = self.zero(sort);
        zero.into_iter().map(|part| self.variable(self.graph.nodes.type_of(part))).collect()
    }

    fn evaluate(&mut self, frame: &mut Frame, root: NodeId) -> Lowered {
        for node in frame.routine.needed(root, |node| frame.values.contains_key(&node)) {
            let operands: Vec<_> =
                frame.routine.operands(node).iter().map(|id| &frame.values[id]).collect();
            let lowered = self.node(frame.routine, node, &operands);
            frame.values.insert(node, lowered);
        }
        frame.values[&root].clone()
    }

    fn node(&mut self, routine: &Routine, node: NodeId, operands: &[&Lowered]) -> Lowered {
        let (ty, always) = (routine.nodes.type_of(node), self.truth(true));
        let scalars: Vec<_> = operands.iter().map(|operand| operand.parts[0]).collect();
        // Under what condition each operand is evaluated, if not always.
        let (mut reached, mut last_step) = (vec![always; operands.len()], self.success());
        let parts = match routine.nodes[node] {
            Node::Constant(ref value) => vec![self.graph.constant(value.clone(), ty)],
            Node::Cast(..) => vec![self.graph.cast(scalars[0], ty)],
            Node::Apply(op, ..) => {
                let (a, b) = (scalars[0], scalars[op.arity() - 1]);
                let mut result =
                    if op.is_shift() { self.shift(op, a, b) } else { self.graph.apply(op, a, b) };
                if op.traps_on(ty) {
                    let zero = self.graph.constant(ty.zero(), ty);
                    let by_zero = self.graph.apply(Op::Eq, b, zero);
                    result = self.graph.choose(by_zero, a, result);
                    last_step = self.failing(by_zero, Fault::DividesByZero, None);
                }
                vec![result]
            }
            Node::All(_) | Node::Any(_) => {
                let is_all = matches!(routine.nodes[node], Node::All(_));
                let can_fail = |operand: &&Lowered| !self.is(operand.failure.condition, false);
                for position in 1..=operands.iter().rposition(can_fail).unwrap_or(0) {
                    let previous = scalars[position - 1];
                    let goes_on = if is_all { previous } else { self.graph.not(previous) };
                    reached[position] = self.all([reached[position - 1], goes_on]);
                }
                vec![self.connect(is_all, scalars)]
            }
            Node::If(..) => {
                reached = vec![always, scalars[0], self.graph.not(scalars[0])];
                self.select(scalars[0], &operands[1].parts, &operands[2].parts)
            }
            Node::Variable(index) => {
                let call = self.apply(routine, node, &routine.calls[index], operands);
                last_step = call.failure;
                call.parts
            }
            Node::Traps(_) => unreachable!("no block can ask about a trap"),
        };
        let failures = operands.iter().map(|operand| &operand.failure).zip(reached);
        let failure = failures
            .chain([(&last_step, always)])
            .fold(self.success(), |earlier, (later, is_reached)| {
                self.sequence(earlier, is_reached, later)
            });
        Lowered { parts, failure }
    }

    /// A constant that is shifted by a count of bits, such as `leadingZeros`, needs no shifter.
    fn shift(&mut self, op: Op, number: NodeId, distance: NodeId) -> NodeId {
        let is_constant = |node| self.graph.nodes.as_constant(node).is_some();
        let (mut cases, mut rest) = (Vec::new(), distance);
        while let Node::If(test, then, otherwise) = self.graph.nodes[rest]
            && is_constant(number)
            && is_constant(then)
        {
            cases.push((test, then));
            rest = otherwise;
        }
        let last = self.graph.apply(op, number, rest);
        cases.into_iter().rfold(last, |later, (test, distance)| {
            let shifted = self.graph.apply(op, number, distance);
            self.graph.choose(test, shifted, later)
        })
    }

    fn apply(
        &mut self,
        routine: &Routine,
        node: NodeId,
        call: &Call,
        operands: &[&Lowered],
    ) -> Lowered {
        let arguments: Vec<_> = operands.iter().map(|operand| operand.parts.clone()).collect();
        let (place, mut failure) = (routine.places.get(&node).copied(), self.success());
        let first_sort = || routine.sort_of(call.arguments[0]);
        let parts = match (call.callee, &call.sort) {
            (Callee::Block(block), _) => return self.call(block, arguments),
            (Callee::Builtin(builtin), _) => vec![self.graph.expand(builtin, &arguments.concat())],
            (Callee::Build, &Sort::Element(domain)) => {
                let fields = call.sort.parts(&self.domains.carriers).into_iter().zip(&arguments);
                let factors = fields.filter(|(sort, _)| matches!(sort, Sort::Element(_)));
                let is_empty = self.any(factors.map(|(_, parts)| parts[0]));
                let mut element = [vec![self.truth(false)], arguments.concat()].concat();
                let is_valid = self.holds(domain, "invariant", vec![element.clone()]);
                let is_fine = self.any([is_empty, is_valid]);
                let breaks = self.graph.not(is_fine);
                failure =
                    self.failing(breaks, Fault::BreaksInvariant(domain, element.clone()), place);
                element[0] = is_empty;
                element
            }
            (Callee::Build, _) => arguments.concat(),
            (Callee::Part(position), _) => {
                if let Sort::Element(_) = first_sort() {
                    failure = self.failing(arguments[0][0], Fault::ReadsEmpty, place);
                }
                self.split(&first_sort(), &arguments[0])[position].1.to_vec()
            }
            (Callee::Empty, sort) => [&[self.truth(true)], &self.zero(sort)[1..]].concat(),
            (Callee::IsEmpty, _) => vec![arguments[0][0]],
            (Callee::Equal, _) => vec![self.are_equal(&first_sort(), &arguments[0], &arguments[1])],
            (Callee::Input(_), _) => unreachable!("an input is assigned before it is used"),
        };
        Lowered { parts, failure }
    }
}
