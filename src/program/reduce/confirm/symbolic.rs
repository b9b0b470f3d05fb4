//! Follows an abstract run with a term for each token, and gathers what the inputs must satisfy.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::terms::Terms;
use crate::logic::concrete::NodeId;
use crate::program::bir::{Command, Kind, Liveness, Local, Model, Op, ProcId, Test};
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
    pub choice: (ProcId, usize, usize),
    pub place: Option<Place>,
    pub is_test: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    /// By thread and depth of call.
    Local(usize, usize, Local),
    Heap(Address),
}

pub(super) struct Symbolic<'a> {
    pub reduced: &'a Reduced,
    pub unabstracted: &'a Model,
    pub terms: Terms,
    /// That of a variable without a token is stale, and never read.
    pub values: FxHashMap<Slot, SymbolicValue>,
    /// What must be true, in order, each with the decision that is to blame if it cannot be.
    pub path_condition: IndexMap<NodeId, Option<usize>>,
    pub decisions: Vec<Decision>,
    /// The terms that the variables of a guess's groups have held.
    pub held: IndexSet<(NodeId, usize)>,
    /// For each state that differs from the last, the truth of each predicate, if they are known.
    pub letters: Option<Vec<Vec<NodeId>>>,
    /// The letter and the decision with which the cycle begins.
    pub cycle: (usize, usize),
    /// That the cycle leaves each number as it was.
    pub repeats: Vec<NodeId>,
    before_cycle: FxHashMap<Slot, SymbolicValue>,
    /// Each thread's decision within its current command.
    latest: FxHashMap<usize, usize>,
    returned: Option<SymbolicValue>,
}

impl<'a> Symbolic<'a> {
    pub fn new(reduced: &'a Reduced, unabstracted: &'a Model) -> Self {
        let (terms, values, path_condition, decisions, held, cycle) = Default::default();
        let (repeats, before_cycle, latest, returned) = Default::default();
        let letters = (!unabstracted.temporals.is_empty()).then(Vec::new);
        Self {
            reduced,
            unabstracted,
            terms,
            values,
            path_condition,
            decisions,
            held,
            letters,
            cycle,
            repeats,
            before_cycle,
            latest,
            returned,
        }
    }

    fn command(&self, position: Position) -> &'a Command {
        &self.reduced.model[position.id].code.commands[position.at]
    }

    pub fn term(
        &mut self,
        stepper: &Stepper,
        thread: usize,
        here: Position,
        term: Term,
    ) -> SymbolicValue {
        let operand = match term {
            Term::Concrete(operand) => operand,
            Term::Token(local) => match self.values.get(&Slot::Local(thread, here.depth, local)) {
                Some(&known) => return known,
                None => local.into(),
            },
        };
        let kind = self.reduced.model[here.id].code.kind(operand);
        SymbolicValue { term: self.terms.number(stepper.value(thread, operand), kind), blame: None }
    }

    /// What was never written there holds its own value.
    pub fn read(&mut self, stepper: &Stepper, address: Address, kind: Kind) -> SymbolicValue {
        let known = self.values.get(&Slot::Heap(address)).copied();
        known.unwrap_or_else(|| SymbolicValue {
            term: self.terms.number(stepper.read(address, kind), kind),
            blame: None,
        })
    }

    fn require(&mut self, truth: NodeId, blame: Option<usize>) {
        if self.terms.truth(truth) != Some(true) {
            self.path_condition.entry(truth).or_insert(blame);
        }
    }

    /// Takes the notes of a thread's next command, and gives the number of its input if it has one.
    pub fn before(&mut self, stepper: &Stepper, thread: usize, here: Position) -> Option<usize> {
        let (source, mut input) = (&self.reduced.origins[here.id.index()].sources[here.at], None);
        let (code, slot) =
            (&self.reduced.model[here.id].code, |local| Slot::Local(thread, here.depth, local));
        source.at.inspect(|_| _ = self.latest.remove(&thread));
        for note in &source.notes {
            let mut terms = |all: &[Term]| -> (Vec<_>, Option<usize>) {
                let all: Vec<_> =
                    all.iter().map(|&term| self.term(stepper, thread, here, term)).collect();
                (
                    all.iter().map(|value| value.term).collect(),
                    all.iter().filter_map(|value| value.blame).max(),
                )
            };
            match *note {
                Note::Define(to, ref op, ref operands, group) => {
                    let (operands, blame) = terms(operands);
                    let term = self.terms.apply(op, &operands, code.kind(to));
                    self.values.insert(slot(to), SymbolicValue { term, blame });
                    self.held.extend(group.map(|group| (term, group)));
                }
                Note::Input(to, bounds, group) => {
                    let ((bounds, blame), term) =
                        (terms(&bounds), self.terms.variable(code.kind(to)));
                    for (test, bound) in [Test::Ge, Test::Le].into_iter().zip(bounds) {
                        let truth = self.terms.test(test, term, bound);
                        self.require(truth, blame);
                    }
                    self.values.insert(slot(to), SymbolicValue { term, blame });
                    self.held.extend(group.map(|group| (term, group)));
                    input = Some(self.terms.variables.len() - 1);
                }
                Note::Require(test, a, b) => {
                    let (operands, blame) = terms(&[a, b]);
                    let truth = self.terms.test(test, operands[0], operands[1]);
                    self.require(truth, self.latest.get(&thread).copied().or(blame));
                }
                Note::Decide(to) => {
                    let case = stepper.value(thread, self.command(here).operands[0]) as usize;
                    let value = to.and_then(|local| self.values.get_mut(&slot(local)));
                    value.into_iter().for_each(|value| value.blame = Some(self.decisions.len()));
                    self.latest.insert(thread, self.decisions.len());
                    let (choice, place) = ((here.id, here.at, case), stepper.place(thread));
                    self.decisions.push(Decision { choice, place, is_test: to.is_none() });
                }
                Note::Move => self.shift(stepper, thread, here),
                Note::Observe(..) => {}
            }
        }
        input
    }

    fn shift(&mut self, stepper: &Stepper, thread: usize, here: Position) {
        let (command, code) = (self.command(here), &self.reduced.model[here.id].code);
        let local = |operand: &crate::program::bir::Operand| {
            self.values.get(&Slot::Local(thread, here.depth, operand.local()?)).copied()
        };
        let operands: Vec<_> = command.operands.iter().map(local).collect();
        match (&command.op, stepper.accessed(thread), command.to) {
            (Op::Return, ..) => self.returned = operands[0],
            (Op::Call(_) | Op::Dispatch(_), ..) => {
                let slots = (0..).map(|at| Slot::Local(thread, here.depth + 1, Local(at)));
                self.values
                    .extend(slots.zip(operands).filter_map(|(slot, value)| Some((slot, value?))));
            }
            (_, Some(address), Some(to)) => {
                let read = self.read(stepper, address, code.kind(to));
                self.values.insert(Slot::Local(thread, here.depth, to), read);
            }
            (_, Some(address), None) => {
                self.values
                    .extend(operands[operands.len() - 1].map(|value| (Slot::Heap(address), value)));
            }
            _ => {}
        }
    }

    pub fn after(&mut self, stepper: &Stepper, thread: usize) {
        if let Some((value, here)) = self.returned.take().zip(stepper.position(thread)) {
            let to = self.command(Position { at: here.at - 1, ..here }).to;
            self.values.extend(to.map(|to| (Slot::Local(thread, here.depth, to), value)));
        }
        if !stepper.is_in_atomic_call(thread) {
            self.observe(stepper);
        }
    }

    pub fn begin_cycle(&mut self) {
        self.cycle = (
            self.letters.as_ref().map_or(0, |letters| letters.len().saturating_sub(1)),
            self.decisions.len(),
        );
        self.before_cycle = self.values.clone();
    }

    pub fn end_cycle(&mut self, stepper: &Stepper) {
        let mut live = FxHashMap::default();
        let mut all: Vec<_> = std::mem::take(&mut self.before_cycle).into_iter().collect();
        all.retain(|&(slot, _)| match slot {
            Slot::Heap(_) => true,
            Slot::Local(thread, depth, local) => stepper.position(thread).is_some_and(|here| {
                let code = &self.reduced.model[here.id].code;
                let live = live.entry(here.id).or_insert_with(|| Liveness::new(code, |_, _| true));
                depth < here.depth || depth == here.depth && live.before(here.at).contains(&local)
            }),
        });
        let mut pairs: Vec<_> =
            all.iter().map(|(slot, before)| (before.term, self.values[&slot].term)).collect();
        pairs.retain(|&(before, after)| {
            before != after && self.terms.nodes.type_of(before) == self.terms.nodes.type_of(after)
        });
        pairs.sort_unstable();
        self.repeats =
            pairs.into_iter().map(|(before, after)| self.terms.same(before, after)).collect();
    }
}
