//! Symbolic execution (King, CACM 1976) along one abstract run.
//!
//! Beside each token it keeps a term over the run's inputs, for the number that the token stands
//! for. The tests that the run passes make up its path condition.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::Choice;
use super::terms::Terms;
use crate::logic::concrete::NodeId;
use crate::program::bir::{Command, Kind, Liveness, Local, Model, Op, Operand, Test};
use crate::program::checker::{Address, Place, Position, Stepper};
use crate::program::reduce::Reduced;
use crate::program::reduce::specialise::{Note, Term};

/// The value for which a token stands, and the last decision on which the token depends.
#[derive(Clone, Copy)]
pub(super) struct SymbolicValue {
    pub term: NodeId,
    blame: Option<usize>,
}

/// A choice among a cell's outcomes.
pub(super) struct Decision {
    pub choice: Choice,
    pub place: Option<Place>,
    pub is_test: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    Local { thread: usize, depth: usize, local: Local },
    Heap(Address),
}

pub(super) struct Symbolic<'a> {
    pub reduced: &'a Reduced,
    pub unabstracted: &'a Model,
    pub terms: Terms,
    /// That of a variable without a token is stale, and never read.
    values: FxHashMap<Slot, SymbolicValue>,
    /// Its conjuncts in order, each with the decision that is to blame if it cannot be.
    pub path_condition: IndexMap<NodeId, Option<usize>>,
    pub decisions: Vec<Decision>,
    /// Each term with each group of the precision whose variables have held it.
    pub held: IndexSet<(NodeId, usize)>,
    /// For each state that differs from the last, the truth of each predicate, if they are known.
    pub letters: Option<Vec<Vec<NodeId>>>,
    pub first_letter_in_cycle: usize,
    pub first_decision_in_cycle: usize,
    /// That the cycle leaves each number as it was.
    pub repeats: Vec<NodeId>,
    before_cycle: FxHashMap<Slot, SymbolicValue>,
    /// Each thread's decision within its current command.
    latest: FxHashMap<usize, usize>,
    returned: Option<SymbolicValue>,
}

impl<'a> Symbolic<'a> {
    pub fn new(reduced: &'a Reduced, unabstracted: &'a Model) -> Self {
        Self {
            reduced,
            unabstracted,
            terms: Terms::default(),
            values: FxHashMap::default(),
            path_condition: IndexMap::new(),
            decisions: Vec::new(),
            held: IndexSet::new(),
            letters: (!unabstracted.temporals.is_empty()).then(Vec::new),
            first_letter_in_cycle: 0,
            first_decision_in_cycle: 0,
            repeats: Vec::new(),
            before_cycle: FxHashMap::default(),
            latest: FxHashMap::default(),
            returned: None,
        }
    }

    fn command(&self, position: Position) -> &'a Command {
        &self.reduced.model[position.id].code.commands[position.at]
    }

    pub fn evaluate(
        &mut self,
        stepper: &Stepper,
        thread: usize,
        here: Position,
        term: Term,
    ) -> SymbolicValue {
        let slot = |local| Slot::Local { thread, depth: here.depth, local };
        let operand = match term {
            Term::Concrete(operand) => operand,
            Term::Token(local) => match self.values.get(&slot(local)) {
                Some(&known) => return known,
                None => local.into(),
            },
        };
        let kind = self.reduced.model[here.id].code.kind(operand);
        SymbolicValue { term: self.terms.number(stepper.value(thread, operand), kind), blame: None }
    }

    /// Where no token was ever written, the number is concrete.
    pub fn read(&mut self, stepper: &Stepper, address: Address, kind: Kind) -> SymbolicValue {
        if let Some(&known) = self.values.get(&Slot::Heap(address)) {
            return known;
        }
        SymbolicValue { term: self.terms.number(stepper.read(address, kind), kind), blame: None }
    }

    fn require(&mut self, left: NodeId, test: Test, right: NodeId, blame: Option<usize>) {
        let truth = self.terms.test(test, left, right);
        if self.terms.truth(truth) != Some(true) {
            self.path_condition.entry(truth).or_insert(blame);
        }
    }

    fn define(&mut self, slot: Slot, value: SymbolicValue, group: Option<usize>) {
        self.values.insert(slot, value);
        self.held.extend(group.map(|group| (value.term, group)));
    }

    /// Executes the notes of a thread's next command, and gives the number of its input if it has
    /// one.
    pub fn before(&mut self, stepper: &Stepper, thread: usize, here: Position) -> Option<usize> {
        let (source, mut input) = (&self.reduced.origins[here.id.index()].sources[here.at], None);
        let code = &self.reduced.model[here.id].code;
        let slot = |local| Slot::Local { thread, depth: here.depth, local };
        if source.at.is_some() {
            self.latest.remove(&thread);
        }
        for note in &source.notes {
            let mut evaluate = |term| self.evaluate(stepper, thread, here, term);
            match *note {
                Note::Define { to, ref op, ref operands, group } => {
                    let values: Vec<_> = operands.iter().copied().map(evaluate).collect();
                    let operands: Vec<_> = values.iter().map(|value| value.term).collect();
                    let term = self.terms.apply(op, &operands, code.kind(to));
                    let blame = values.iter().filter_map(|value| value.blame).max();
                    self.define(slot(to), SymbolicValue { term, blame }, group);
                }
                Note::Input { to, bounds, group } => {
                    let [low, high] = bounds.map(evaluate);
                    let (term, blame) =
                        (self.terms.variable(code.kind(to)), low.blame.max(high.blame));
                    self.require(term, Test::Ge, low.term, blame);
                    self.require(term, Test::Le, high.term, blame);
                    self.define(slot(to), SymbolicValue { term, blame }, group);
                    input = Some(self.terms.variables.len() - 1);
                }
                Note::Require(left, test, right) => {
                    let (left, right) = (evaluate(left), evaluate(right));
                    let blame = self.latest.get(&thread).copied().or(left.blame.max(right.blame));
                    self.require(left.term, test, right.term, blame);
                }
                Note::Decide(to) => {
                    if let Some(value) = to.and_then(|local| self.values.get_mut(&slot(local))) {
                        value.blame = Some(self.decisions.len());
                    }
                    self.latest.insert(thread, self.decisions.len());
                    let case = stepper.value(thread, self.command(here).operands[0]) as usize;
                    let (choice, place) =
                        (Choice { procedure: here.id, at: here.at, case }, stepper.place(thread));
                    self.decisions.push(Decision { choice, place, is_test: to.is_none() });
                }
                Note::Move => self.move_values(stepper, thread, here),
                Note::Observe { .. } => {}
            }
        }
        input
    }

    fn move_values(&mut self, stepper: &Stepper, thread: usize, here: Position) {
        let (command, code) = (self.command(here), &self.reduced.model[here.id].code);
        let slot = |depth, local| Slot::Local { thread, depth, local };
        let value =
            |operand: &Operand| self.values.get(&slot(here.depth, operand.local()?)).copied();
        let operands: Vec<_> = command.operands.iter().map(value).collect();
        match (&command.op, stepper.accessed(thread), command.to) {
            (Op::Return, ..) => self.returned = operands[0],
            (Op::Call(_) | Op::Dispatch(_), ..) => {
                for (parameter, value) in (0..).map(Local).zip(operands) {
                    self.values.extend(value.map(|value| (slot(here.depth + 1, parameter), value)));
                }
            }
            (_, Some(address), Some(to)) => {
                let read = self.read(stepper, address, code.kind(to));
                self.values.insert(slot(here.depth, to), read);
            }
            (_, Some(address), None) => {
                let stored = operands[operands.len() - 1];
                self.values.extend(stored.map(|value| (Slot::Heap(address), value)));
            }
            _ => {}
        }
    }

    pub fn after(&mut self, stepper: &Stepper, thread: usize) {
        if let Some((value, here)) = self.returned.take().zip(stepper.position(thread)) {
            let to = self.command(Position { at: here.at - 1, ..here }).to;
            self.values
                .extend(to.map(|local| (Slot::Local { thread, depth: here.depth, local }, value)));
        }
        if !stepper.is_in_atomic_call(thread) {
            self.observe(stepper);
        }
    }

    pub fn begin_cycle(&mut self) {
        self.first_letter_in_cycle = self.letters.as_ref().map_or(0, Vec::len).saturating_sub(1);
        self.first_decision_in_cycle = self.decisions.len();
        self.before_cycle = self.values.clone();
    }

    pub fn end_cycle(&mut self, stepper: &Stepper) {
        let mut live = FxHashMap::default();
        self.before_cycle.retain(|&slot, _| match slot {
            Slot::Heap(_) => true,
            Slot::Local { thread, depth, local } => stepper.position(thread).is_some_and(|here| {
                let code = &self.reduced.model[here.id].code;
                let live = live.entry(here.id).or_insert_with(|| Liveness::new(code, |_, _| true));
                depth < here.depth || depth == here.depth && live.before(here.at).contains(&local)
            }),
        });
        let terms = |(slot, before): (&Slot, &SymbolicValue)| (before.term, self.values[slot].term);
        let mut pairs: Vec<_> = self.before_cycle.iter().map(terms).collect();
        pairs.retain(|&(before, after)| {
            before != after && self.terms.nodes.type_of(before) == self.terms.nodes.type_of(after)
        });
        pairs.sort_unstable();
        self.repeats =
            pairs.into_iter().map(|(before, after)| self.terms.same(before, after)).collect();
    }
}
