//! Rewrites the commands of an instance that move numbers, or that need them as they are.

use super::graph::{Graph, Node};
use super::look_up::Number;
use super::predicates::Predicates;
use super::tables::{SortId, Tables};
use super::typing::Typing;
use super::{Note, Term};
use crate::program::bir::{
    Binary, Builtin, Command, Content, Gap, Kind, Local, Op, Operand, Test, Trap,
};
use crate::program::flow::{Cell, Flow, Mode, Site};
use crate::program::reduce::Source;
use crate::program::reduce::assembly::Assembly;
use crate::program::reduce::body::{Body, Label};

/// More than a domain has tokens.
const CODES: i64 = 256;

pub(super) struct Writer<'a, 't> {
    pub flow: &'a Flow<'a>,
    pub graph: &'a Graph,
    pub typing: &'a Typing,
    pub tables: &'a mut Tables<'t>,
    pub body: Body,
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
            let op = assembly.op(site).filter(|op| !op.is_unreachable());
            let goes_on = match op {
                Some(Op::Mark(id, _)) => self.mark(id.0, predicates),
                Some(op) => self.operation(&op).unwrap_or_else(|| self.command(op)),
                None if flow.step(site).traps.contains(&Trap::Null) => {
                    self.core(None, Builtin::NotNull.into(), &[Operand::Null])
                }
                None => true,
            };
            if goes_on && !flow.step(site).next.contains(&(site.at as u32 + 1)) {
                // A test fails where it traps.
                match flow.mode(site) == Mode::Test && flow.step(site).next.is_empty() {
                    true => self.body.help(None, Op::Return, &[Operand::Int(0)]),
                    false => {
                        let nowhere = self.body.nowhere();
                        self.body.goto(nowhere)
                    }
                }
            }
        }
        self.body
    }

    pub fn sort_of(&self, node: Option<Node>) -> (Option<SortId>, Option<usize>) {
        (
            node.and_then(|node| self.typing.sorts[node]),
            node.and_then(|node| self.typing.groups.get(&node).copied()),
        )
    }

    pub fn number(&self, position: usize) -> Number {
        let (flow, site) = (self.flow, self.site);
        let operand = flow.folded(site.instance, flow.command(site).operands[position]);
        let range = self.body.code.kind(operand).is_integer().then(|| flow.range(site, operand));
        Number { operand, sort: self.sort_of(self.graph.operand(flow, site, position)).0, range }
    }

    /// The node of the command's result.
    pub fn result(&self) -> Option<Node> {
        self.flow.command(self.site).to.map(|to| self.graph.local(self.site.instance, to))
    }

    /// The label of a command that may follow this one.
    pub fn target(&mut self, at: u32) -> Label {
        if self.flow.step(self.site).next.contains(&at) { at } else { self.body.nowhere() }
    }

    /// A command with the handlers of the old one.
    pub fn guarded(&mut self, command: Command, source: Source) {
        let catch = self.body.catch(self.flow, self.site, |_, target| target);
        self.body.push(Command { catch, ..command }, source);
    }

    /// Writes what stands for the old command, and says whether that falls through.
    pub fn core(&mut self, to: Option<Local>, mut op: Op, operands: &[Operand]) -> bool {
        op.retarget(|target| self.target(target));
        let falls_through = op.falls_through();
        self.guarded(Command::new(to, op, operands), Source::at(self.site.at));
        falls_through
    }

    fn mark(&mut self, predicate: u32, predicates: &Predicates) -> bool {
        let (flow, command) = (self.flow, self.flow.command(self.site));
        let test = flow.callees(self.site).next();
        let numbers: Vec<_> = (0..command.operands.len()).map(|at| self.number(at)).collect();
        let operands: Vec<_> = numbers.iter().map(|number| number.operand).collect();
        let terms = numbers.iter().map(|number| number.term()).collect();
        self.body.note(Note::Observe(
            predicate,
            test.map(|instance| flow.instances[instance].id),
            terms,
        ));
        predicates.marks(predicate, test).for_each(|op| _ = self.core(None, op, &operands));
        true
    }

    /// Where the numbers of a command's operand go.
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

    /// Any command but an operation on tokens.
    fn command(&mut self, op: Op) -> bool {
        let (flow, site, old) = (self.flow, self.site, self.flow.command(self.site));
        let cell =
            self.graph.accessed(flow, site).filter(|&node| self.typing.sorts[node].is_some());
        if cell.is_some() && flow.mode(site) == Mode::Pure {
            let text = "a library call that needs a number which is bound to an abstraction";
            return self.core(None, Op::Gap(Gap::Unsupported, text.into()), &[]);
        }
        let (offset, mut operands) = (cell.and_then(|node| self.offset(node)), Vec::new());
        let mut moves = cell.is_some();
        for position in 0..old.operands.len() {
            let (number, (sort, group)) =
                (self.number(position), self.sort_of(self.destination(position)));
            let is_index =
                position == 1 && matches!(op, Op::Builtin(Builtin::Load | Builtin::Store));
            operands.push(match number.sort.filter(|_| is_index) {
                Some(sort) => {
                    let length = self.body.code.temporary(Kind::Int.scalar());
                    self.guarded(
                        Command::new(Some(length), Builtin::Length, &operands[..1]),
                        Source::default(),
                    );
                    self.concretise_index(number, sort, length.into())
                }
                None => self.coerce(number, sort, group).operand,
            });
            moves |= sort.is_some();
        }
        if let (Some(offset), None, Some(value)) = (offset, old.to, operands.last_mut()) {
            *value = self.shifted(*value, offset);
        }
        let source = cell.or(flow.callees(site).next().map(|callee| self.graph.result(callee)));
        let ((given, _), (wanted, group)) = (self.sort_of(source), self.sort_of(self.result()));
        (moves || given.is_some()).then(|| self.body.note(Note::Move));
        let Some(to) = old.to.filter(|_| given != wanted || offset.is_some()) else {
            return self.core(old.to, op, &operands);
        };
        let result = self.body.code.temporary(self.body.code.kind(to).scalar());
        self.core(Some(result), op, &operands);
        let is_atomic = flow.called(site).any(|callee| flow.instances[callee].mode != Mode::Open);
        let next = flow.code(site.instance).commands.get(site.at + 1);
        if is_atomic && next.is_some_and(|command| matches!(command.op, Op::Mark(..))) {
            self.body.under_approximate("an atomic call gives a bound local its value just before a location; bind what the call reads instead");
        }
        let whole = self.body.code.kind(to).is_integer().then(|| self.whole(to));
        let mut number = Number { operand: result.into(), sort: given, range: whole };
        if let Some((offset, sort)) = offset.zip(given) {
            number = self.unshifted(number, offset, sort, group);
        }
        self.deliver(number, to);
        true
    }

    /// Gives the command's local a number, as it holds them.
    pub fn deliver(&mut self, number: Number, to: Local) {
        match self.sort_of(self.result()) {
            (Some(sort), group) => self.coerce_into(number, to, sort, group),
            _ => {
                let concrete = self.coerce(number, None, None);
                self.body.help(Some(to), Op::Copy, &[concrete.operand]);
            }
        }
    }

    /// The range of the command's result.
    pub fn whole(&self, to: Local) -> crate::program::flow::Interval {
        let whole = crate::program::flow::Interval::of_kind(self.body.code.kind(to));
        self.flow.exact_result(self.site).filter(|exact| exact.is_within(&whole)).unwrap_or(whole)
    }

    /// Constants and initial values stay as they are. Where tokens are stored among those, their
    /// codes begin at a number that no such value is near.
    fn offset(&self, node: Node) -> Option<i64> {
        let (flow, model) = (self.flow, self.flow.model);
        let is_given = |cell: &Cell| match *cell {
            Cell::Field(object, _) | Cell::Elements(object) => {
                flow.objects[object as usize].is_constant
            }
            Cell::Global(id) => model[id].initial.is_some(),
            _ => false,
        };
        self.graph
            .cells
            .keys()
            .find(|&cell| is_given(cell) && self.graph.cell(*cell) == Some(node))?;
        let contents = model.constants.iter().flat_map(|constant| match &constant.content {
            Content::Fields(all) => all.iter().map(|&(_, value)| value).collect(),
            Content::Elements(all) => all.clone(),
        });
        let blocks = contents.chain(model.globals.iter().filter_map(|global| global.initial)).map(
            |literal| match literal {
                Operand::Int(value) => i64::from(value) / CODES,
                Operand::Long(value) => value / CODES,
                Operand::Float(bits) => i64::from(bits) / CODES,
                Operand::Double(bits) => bits as i64 / CODES,
                _ => 0,
            },
        );
        let taken: rustc_hash::FxHashSet<_> = blocks.collect();
        (1..).find(|block| !taken.contains(block)).map(|block| block * CODES)
    }

    fn add_to_bits(&mut self, token: Operand, more: i64, to: Local) {
        let bits = self.bits(token);
        let (kind, is_integer) =
            (self.body.code.kind(bits), self.body.code.kind(token).is_integer());
        let sum = self.body.compute(
            kind.scalar(),
            Op::Binary(Binary::Add),
            &[bits, Operand::integer(more, kind)],
        );
        self.body.help(Some(to), if is_integer { Op::Copy } else { Builtin::Bits.into() }, &[sum]);
    }

    fn shifted(&mut self, token: Operand, offset: i64) -> Operand {
        let to = self.body.code.temporary(self.body.code.kind(token).scalar());
        token.local().into_iter().for_each(|local| {
            self.body.note(Note::Define(to, Op::Copy, vec![Term::Token(local)], None))
        });
        self.add_to_bits(token, offset, to);
        to.into()
    }

    fn unshifted(
        &mut self,
        read: Number,
        offset: i64,
        sort: SortId,
        group: Option<usize>,
    ) -> Number {
        let to = self.body.code.temporary(self.body.code.kind(read.operand).scalar());
        let (bits, plain, done) = (self.bits(read.operand), self.body.label(), self.body.label());
        for (test, end) in [(Test::Lt, offset), (Test::Ge, offset + CODES)] {
            let end = Operand::integer(end, self.body.code.kind(bits));
            self.body.help(None, Op::Branch(test, plain), &[bits, end]);
        }
        self.body.note(Note::Define(to, Op::Copy, vec![read.term()], group));
        self.add_to_bits(read.operand, -offset, to);
        self.body.goto(done);
        self.body.place(plain);
        self.coerce_into(Number { sort: None, ..read }, to, sort, group);
        self.body.place(done);
        Number { operand: to.into(), ..read }
    }
}
