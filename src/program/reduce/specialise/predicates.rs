//! Approximates a temporal property's predicates where the tokens do not decide them.
//!
//! Each occurrence is approximated in the direction that is safe for its polarity. Where a
//! predicate's truth helps the property, it *must* be true of all the values that the tokens stand
//! for. Where its truth could violate the property, it is enough that it *may* be.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::program::bir::{
    Builtin, Code, CodeBuilder, Command, Label, Liveness, Local, Op, Operand, Predicate,
    PredicateId, ProcId, Test,
};
use crate::program::flow::Flow;
use crate::program::reduce::Origin;
use crate::program::reduce::assembly::Assembly;
use crate::program::reduce::body::Draft;
use crate::property::{Connective, Formula, MOST_ATOMS};

/// A test that would be longer gives the safe answer at once.
const LONGEST: usize = 20_000;
const MOST_CHOICES_IN_A_ROW: u32 = 100;

/// A predicate of the abstract model.
#[derive(PartialEq, Eq, Hash)]
struct Approximation {
    old: u32,
    /// Whether the old predicate may be true, as opposed to must.
    may: bool,
}

#[derive(Default)]
pub(super) struct Predicates {
    approximations: IndexSet<Approximation>,
    /// By old predicate: whether a test of it chooses.
    is_undecided: Vec<bool>,
    /// By a test's instance, the draft for "may". That for "must" takes the instance's own place.
    may_tests: FxHashMap<usize, usize>,
}

fn chooses(code: &Code) -> bool {
    code.ops().any(|op| matches!(op, Op::Builtin(Builtin::Choose) | Op::Gap(..)))
}

impl Predicates {
    /// The tests have their drafts. None, if there would be too many predicates.
    pub fn new(flow: &Flow, assembly: &mut Assembly) -> Option<Self> {
        let mut predicates =
            Self { is_undecided: vec![false; flow.tests.len()], ..Self::default() };
        let marked = flow.sites().filter_map(|site| match flow.command(site).op {
            Op::Mark(id, _) => Some((id.index(), flow.callees(site).next()?)),
            _ => None,
        });
        let tested = flow.tests.iter().enumerate().filter_map(|(at, test)| Some((at, (*test)?)));
        for (predicate, test) in tested.chain(marked) {
            let Some(draft) = assembly.drafts[test].take() else { continue };
            predicates.is_undecided[predicate] |= chooses(&draft.procedure.code);
            predicates.may_tests.insert(test, assembly.drafts.len());
            assembly.drafts[test] = Some(determinised(&draft, false));
            assembly.drafts.push(Some(determinised(&draft, true)));
        }
        for temporal in &mut assembly.temporals {
            let begins = predicates.approximate(&temporal.from, true);
            let has_begun = predicates.approximate(&temporal.from, false);
            temporal.formula = predicates.approximate(&temporal.formula, false);
            for vacuity in &mut temporal.vacuities {
                vacuity.formula = predicates.approximate(&vacuity.formula, false);
            }
            if begins != has_begun {
                temporal.formula = has_begun.and(temporal.formula.clone());
                temporal.vacuities.clear();
            }
            temporal.from = begins;
        }
        let predicate = |&Approximation { old, may }| {
            let name = &flow.model.predicates[old as usize].name;
            let test = predicates.test(flow.tests[old as usize], may);
            Predicate { name: if may { format!("may {name}") } else { name.clone() }, test }
        };
        assembly.predicates = predicates.approximations.iter().map(predicate).collect();
        (predicates.approximations.len() <= MOST_ATOMS).then_some(predicates)
    }

    fn test(&self, old: Option<usize>, may: bool) -> Option<ProcId> {
        old.map(|instance| ProcId::at(if may { self.may_tests[&instance] } else { instance }))
    }

    /// A formula that implies this one, or with `may` one that follows from it.
    fn approximate(&mut self, formula: &Formula, may: bool) -> Formula {
        match formula {
            Formula::Constant(_) => formula.clone(),
            &Formula::Atom(old) => {
                let may = may && self.is_undecided[old as usize];
                let (atom, _) = self.approximations.insert_full(Approximation { old, may });
                Formula::Atom(atom as u32)
            }
            Formula::Not(inner) => !self.approximate(inner, !may),
            Formula::Binary(Connective::Iff, both) if self.mentions_undecided(formula) => {
                let [left, right] = (**both).clone();
                self.approximate(&left.clone().and(right.clone()).or((!left).and(!right)), may)
            }
            Formula::Binary(connective, both) => Formula::Binary(
                *connective,
                Box::new(both.each_ref().map(|operand| self.approximate(operand, may))),
            ),
        }
    }

    fn mentions_undecided(&self, formula: &Formula) -> bool {
        let mut atoms = self.is_undecided.iter().zip(0..);
        atoms.any(|(is_undecided, atom)| *is_undecided && formula.mentions(atom))
    }

    /// The marks that stand for one of an old predicate, whose test is that instance.
    pub fn marks(&self, old: u32, test: Option<usize>) -> impl Iterator<Item = Op> {
        let numbered = (0..).map(PredicateId).zip(&self.approximations);
        let marked = numbered.filter(move |(_, new)| new.old == old);
        marked.map(move |(id, new)| Op::Mark(id, self.test(test, new.may)))
    }
}

/// Writes a test once for each way in which it can choose, until one gives the answer that is
/// sought.
struct Unroller<'a> {
    old: &'a Code,
    live: Liveness,
    body: CodeBuilder,
    sought: bool,
    found: Label,
}

/// A test without choices: whether any way passes, or else whether all do.
fn determinised(draft: &Draft, may: bool) -> Draft {
    let old = &draft.procedure.code;
    let mut body = CodeBuilder::replacing(old);
    let (found, exhausted) = (body.label(), body.label());
    let mut unroller =
        Unroller { old, live: Liveness::new(old, |_, _| true), body, sought: may, found };
    unroller.copy(0, exhausted, 0);
    let mut body = unroller.body;
    for (label, answer) in [(exhausted, !may), (found, may)] {
        body.place(label);
        body.effect(Op::Return, &[Operand::Int(answer.into())]);
    }
    Draft::new(&draft.procedure, body, Origin { id: draft.origin.id, sources: Vec::new() })
}

impl Unroller<'_> {
    /// Writes the commands from `first` on. A way that does not give what is sought goes to `next`.
    fn copy(&mut self, first: usize, next: Label, depth: u32) {
        let mut labels = FxHashMap::from_iter([(first, self.body.label())]);
        for (at, command) in self.old.commands.iter().enumerate().skip(first) {
            let Some(&label) = labels.get(&at) else { continue };
            self.body.place(label);
            let mut label_of = |body: &mut CodeBuilder, target: u32| {
                *labels.entry(target as usize).or_insert_with(|| body.label())
            };
            let is_long = self.body.code.commands.len() > LONGEST || depth > MOST_CHOICES_IN_A_ROW;
            match (&command.op, &command.operands[..]) {
                (Op::Builtin(Builtin::Choose), &[Operand::Int(low), Operand::Int(high)])
                    if !is_long =>
                {
                    self.each_way(at, low..=high, depth);
                    self.body.goto(next);
                }
                (Op::Builtin(Builtin::Choose) | Op::Gap(..), _) => self.body.goto(self.found),
                (Op::Builtin(Builtin::Assume), _) => self.body.goto(next),
                (Op::Return, &[result]) => {
                    let test = if self.sought { Test::Ne } else { Test::Eq };
                    self.body.goto_if(result, test, Operand::Int(0), self.found);
                    self.body.goto(next);
                }
                (Op::Switch(cases, default), &[index]) => {
                    for &(value, target) in cases {
                        let label = label_of(&mut self.body, target);
                        self.body.goto_if(index, Test::Eq, Operand::Int(value), label);
                    }
                    let default = label_of(&mut self.body, *default);
                    self.body.goto(default);
                }
                _ => {
                    let Command { to, mut op, operands, .. } = command.clone();
                    op.retarget(|target| label_of(&mut self.body, target));
                    op.falls_through().then(|| label_of(&mut self.body, at as u32 + 1));
                    self.body.push(Command::new(to, op, &operands));
                }
            }
        }
    }

    /// Writes the rest once for each value of a choice. Each copy begins with the same locals.
    fn each_way(&mut self, at: usize, values: std::ops::RangeInclusive<i32>, depth: u32) {
        let live = self.live.before(at).to_vec();
        let save = |&local: &Local| {
            self.body.value(Op::Copy, &[local.into()], self.old.kind(local).scalar())
        };
        let saved: Vec<_> = live.iter().map(save).collect();
        for value in values {
            for (&local, &copy) in live.iter().zip(&saved) {
                self.body.assign(local, Op::Copy, &[copy]);
            }
            let to = self.old.commands[at].to;
            self.body.push(Command::new(to, Op::Copy, &[Operand::Int(value)]));
            let next = self.body.label();
            self.copy(at + 1, next, depth + 1);
            self.body.place(next);
        }
    }
}
