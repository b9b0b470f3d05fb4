//! Rewrites the commands of an instance that move numbers, or that need them concrete.

use super::conversions::Number;
use super::{Graph, Node, Note, Predicates, SortId, Tables, Typing};
use crate::program::bir::{Builtin, Command, Gap, Label, Local, Op, Operand, Scalar, Trap};
use crate::program::flow::{Flow, Interval, Mode, Site};
use crate::program::reduce::assembly::Assembly;
use crate::program::reduce::body::Body;

/// Writes the abstract code of one instance.
pub(super) struct Writer<'a, 't> {
    pub flow: &'a Flow<'a>,
    pub graph: &'a Graph,
    pub typing: &'a Typing,
    pub tables: &'a mut Tables<'t>,
    pub body: Body,
    /// The old command that is being rewritten.
    pub site: Site,
}

impl Writer<'_, '_> {
    pub fn write(mut self, predicates: &Predicates, assembly: &mut Assembly) -> Body {
        let flow = self.flow;
        // An abstract run may get where no real one does.
        self.body.drops_runs = flow.mode(self.site) != Mode::Pure;
        for site in flow.sites_of(self.site.instance) {
            self.site = site;
            self.body.begin(site.at, flow.command(site));
            let step = flow.step(site);
            let falls_through = match assembly.op(site).filter(|op| !op.is_unreachable()) {
                Some(Op::Mark(id, _)) => self.mark(id.0, predicates),
                Some(op) => self.operation(&op).unwrap_or_else(|| self.command(op)),
                None if step.traps.contains(&Trap::Null) => {
                    self.replace(None, Builtin::NotNull.into(), &[Operand::Null])
                }
                None => true,
            };
            if falls_through && !step.next.contains(&(site.at as u32 + 1)) {
                // A test fails where it traps.
                match flow.mode(site) == Mode::Test && step.next.is_empty() {
                    true => self.body.effect(Op::Return, &[Operand::Int(0)]),
                    false => self.body.goto_unreachable(),
                }
            }
        }
        self.body
    }

    pub fn sort_of(&self, node: Option<Node>) -> Option<SortId> {
        self.typing.sorts[node?]
    }

    pub fn group_of(&self, node: Option<Node>) -> Option<usize> {
        self.typing.groups.get(&node?).copied()
    }

    /// An operand of the old command.
    pub fn number(&self, position: usize) -> Number {
        let (flow, site) = (self.flow, self.site);
        let operand = flow.folded(site.instance, flow.command(site).operands[position]);
        let range = self.body.code.kind(operand).is_integer().then(|| flow.range(site, operand));
        Number { operand, sort: self.sort_of(self.graph.operand(flow, site, position)), range }
    }

    /// The node of the old command's result.
    pub fn result(&self) -> Option<Node> {
        self.flow.command(self.site).to.map(|to| self.graph.local(self.site.instance, to))
    }

    /// The label for a jump of the old command.
    pub fn target(&mut self, at: u32) -> Label {
        if self.flow.step(self.site).next.contains(&at) { at } else { self.body.unreachable() }
    }

    /// A command with the handlers of the old one.
    pub fn guarded(&mut self, to: Option<Local>, op: Op, operands: &[Operand]) -> Command {
        let catch = self.body.catch_for(self.flow, self.site, |_, target| target);
        Command { catch, ..Command::new(to, op, operands) }
    }

    /// Writes the command that stands for the old one, and says whether it falls through.
    fn replace(&mut self, to: Option<Local>, mut op: Op, operands: &[Operand]) -> bool {
        op.retarget(|at| self.target(at));
        let (falls_through, command) = (op.falls_through(), self.guarded(to, op, operands));
        self.body.push_for(self.site.at, command);
        falls_through
    }

    fn mark(&mut self, predicate: u32, predicates: &Predicates) -> bool {
        let (flow, command) = (self.flow, self.flow.command(self.site));
        let test = flow.callees(self.site).next();
        let numbers: Vec<_> = (0..command.operands.len()).map(|at| self.number(at)).collect();
        self.body.note(Note::Observe {
            predicate,
            test: test.map(|instance| flow.id(instance)),
            operands: numbers.iter().map(|number| number.term()).collect(),
        });
        let operands: Vec<_> = numbers.iter().map(|number| number.operand).collect();
        for mark in predicates.marks(predicate, test) {
            self.replace(None, mark, &operands);
        }
        true
    }

    /// Where an operand of the old command goes.
    fn destination(&self, position: usize) -> Option<Node> {
        let (flow, site) = (self.flow, self.site);
        let command = flow.command(site);
        match (&command.op, flow.callees(site).next()) {
            (Op::Call(_) | Op::Dispatch(_), Some(callee)) => {
                Some(self.graph.local(callee, Local::at(position)))
            }
            (Op::Return, _) => Some(self.graph.result(site.instance)),
            _ if command.to.is_none() && position + 1 == command.operands.len() => {
                self.graph.accessed(flow, site)
            }
            _ => None,
        }
    }

    /// Any command but an operation on tokens. Says whether the code falls through.
    fn command(&mut self, op: Op) -> bool {
        let (flow, site, old) = (self.flow, self.site, self.flow.command(self.site));
        let cell =
            self.graph.accessed(flow, site).filter(|&node| self.typing.sorts[node].is_some());
        if cell.is_some() && flow.mode(site) == Mode::Pure {
            let text = "a library call that needs a number which is bound to an abstraction";
            return self.replace(None, Op::Gap(Gap::Unsupported, text.into()), &[]);
        }
        let (mut operands, mut moves_token) = (Vec::new(), cell.is_some());
        for position in 0..old.operands.len() {
            let (number, destination) = (self.number(position), self.destination(position));
            let is_index =
                position == 1 && matches!(op, Op::Builtin(Builtin::Load | Builtin::Store));
            operands.push(if is_index && number.sort.is_some() {
                let length = self.body.code.temporary(Scalar::Int);
                let measure = self.guarded(Some(length), Builtin::Length.into(), &operands[..1]);
                self.body.push(measure);
                self.concretise_index(number, length.into())
            } else {
                self.coerce(number, self.sort_of(destination), self.group_of(destination)).operand
            });
            moves_token |= self.sort_of(destination).is_some();
        }
        let offset = cell.and_then(|node| self.offset(node));
        if let (Some(offset), None, Some(stored)) = (offset, old.to, operands.last_mut()) {
            *stored = self.add_offset(*stored, offset);
        }
        let given = self
            .sort_of(cell.or(flow.callees(site).next().map(|callee| self.graph.result(callee))));
        if moves_token || given.is_some() {
            self.body.note(Note::Move);
        }
        let needs_conversion = given != self.sort_of(self.result()) || offset.is_some();
        let Some(to) = old.to.filter(|_| needs_conversion) else {
            return self.replace(old.to, op, &operands);
        };
        let result = self.body.temporary_like(to);
        self.replace(Some(result), op, &operands);
        let is_atomic = flow.called(site).any(|callee| flow.instances[callee].mode != Mode::Open);
        let next = flow.code(site.instance).commands.get(site.at + 1);
        if is_atomic && next.is_some_and(|command| matches!(command.op, Op::Mark(..))) {
            self.body.under_approximate("an atomic call gives a bound local its value just before a location; bind what the call reads instead");
        }
        let mut number = self.result_in(result, given);
        if let Some((offset, sort)) = offset.zip(given) {
            number = self.remove_offset(number, offset, sort);
        }
        self.deliver(number, to);
        true
    }

    /// The old command's result, held in a temporary.
    pub fn result_in(&self, temporary: Local, sort: Option<SortId>) -> Number {
        let kind = self.body.code.kind(temporary);
        let exact = || self.flow.exact_result(self.site).filter(|exact| exact.fits(kind));
        let range = kind.is_integer().then(|| exact().unwrap_or(Interval::of_kind(kind)));
        Number { operand: temporary.into(), sort, range }
    }

    /// Gives the old command's result to its local, in that local's sort.
    pub fn deliver(&mut self, number: Number, to: Local) {
        if let Some(sort) = self.sort_of(self.result()) {
            self.coerce_into(number, to, sort, self.group_of(self.result()));
        } else {
            let concrete = self.coerce(number, None, None);
            self.body.assign(to, Op::Copy, &[concrete.operand]);
        }
    }
}
