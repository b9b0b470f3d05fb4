//! Reads a predicate on tokens in the direction that is safe for each of its occurrences.
//!
//! Where its truth helps the property, it *must* be true of all the values that the tokens stand
//! for. Where its truth could violate the property, it is enough that it *may* be.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::program::bir::{
    Builtin, Code, Command, Liveness, Op, Operand, Predicate, PredicateId, ProcId, Test,
};
use crate::program::flow::Flow;
use crate::program::reduce::assembly::Assembly;
use crate::program::reduce::body::{Body, Draft, Label};
use crate::property::{Connective, Formula, MOST_ATOMS};

/// A test that would be longer gives the safe answer at once.
const LONGEST: usize = 20_000;
const MOST_CHOICES_IN_A_ROW: u32 = 100;

#[derive(Default)]
pub(super) struct Predicates {
    /// The new predicates: each an old one, and whether it is read as "may".
    predicates: IndexSet<(u32, bool)>,
    /// By old predicate: whether a test of it chooses.
    is_vague: Vec<bool>,
    /// The drafts of each test that does, for "must" and for "may".
    tests: FxHashMap<usize, [usize; 2]>,
}

fn chooses(code: &Code) -> bool {
    code.commands
        .iter()
        .any(|command| matches!(command.op, Op::Builtin(Builtin::Choose) | Op::Gap(..)))
}

impl Predicates {
    /// The tests have their drafts. None, if there would be too many predicates.
    pub fn new(flow: &Flow, assembly: &mut Assembly) -> Option<Self> {
        let mut all = Self { is_vague: vec![false; flow.tests.len()], ..Self::default() };
        let marked = flow.sites().filter_map(|site| match flow.command(site).op {
            Op::Mark(id, _) => Some((id.index(), flow.callees(site).next()?)),
            _ => None,
        });
        let tested = flow.tests.iter().enumerate().filter_map(|(at, test)| Some((at, (*test)?)));
        for (predicate, test) in tested.chain(marked) {
            let Some(draft) = assembly.drafts[test].take() else { continue };
            all.is_vague[predicate] |= chooses(&draft.procedure.code);
            all.tests.insert(test, [test, assembly.drafts.len()]);
            assembly.drafts[test] = Some(decided(&draft, false));
            assembly.drafts.push(Some(decided(&draft, true)));
        }
        for temporal in &mut assembly.temporals {
            let (begins, has_begun) =
                (all.read(&temporal.from, true), all.read(&temporal.from, false));
            temporal.formula = all.read(&temporal.formula, false);
            for vacuity in &mut temporal.vacuities {
                vacuity.formula = all.read(&vacuity.formula, false);
            }
            if begins != has_begun {
                temporal.formula = has_begun.and(temporal.formula.clone());
                temporal.vacuities.clear();
            }
            temporal.from = begins;
        }
        let predicate = |&(old, may): &(u32, bool)| {
            let name = &flow.model.predicates[old as usize].name;
            let test = all.test(flow.tests[old as usize], may);
            Predicate { name: if may { format!("may {name}") } else { name.clone() }, test }
        };
        assembly.predicates = all.predicates.iter().map(predicate).collect();
        (all.predicates.len() <= MOST_ATOMS).then_some(all)
    }

    fn test(&self, old: Option<usize>, may: bool) -> Option<ProcId> {
        old.map(|instance| ProcId::at(self.tests[&instance][usize::from(may)]))
    }

    /// A formula that implies this one, or with `may` one that follows from it.
    fn read(&mut self, formula: &Formula, may: bool) -> Formula {
        match formula {
            Formula::Constant(_) => formula.clone(),
            &Formula::Atom(old) => {
                let new = (old, may && self.is_vague[old as usize]);
                Formula::Atom(self.predicates.insert_full(new).0 as u32)
            }
            Formula::Not(inner) => !self.read(inner, !may),
            Formula::Binary(Connective::Iff, both) if self.mentions_vague(formula) => {
                let [a, b] = (**both).clone();
                self.read(&a.clone().and(b.clone()).or((!a).and(!b)), may)
            }
            Formula::Binary(connective, both) => Formula::Binary(
                *connective,
                Box::new(both.each_ref().map(|operand| self.read(operand, may))),
            ),
        }
    }

    fn mentions_vague(&self, formula: &Formula) -> bool {
        self.is_vague.iter().zip(0..).any(|(is_vague, atom)| *is_vague && formula.mentions(atom))
    }

    /// The marks that stand for one of an old predicate, whose test is that instance.
    pub fn marks(&self, old: u32, test: Option<usize>) -> impl Iterator<Item = Op> {
        let marked = self
            .predicates
            .iter()
            .zip((0..).map(PredicateId))
            .filter(move |&(&(predicate, _), _)| predicate == old);
        marked.map(move |(&(_, may), id)| Op::Mark(id, self.test(test, may)))
    }
}

/// Writes a test once for each way in which it can choose, until one gives the answer that is sought.
struct Unroller<'a> {
    old: &'a Code,
    live: Liveness,
    body: Body,
    sought: bool,
    found: Label,
}

/// A test without choices: whether any way passes, or else whether all do.
fn decided(draft: &Draft, may: bool) -> Draft {
    let old = &draft.procedure.code;
    let mut body = Body::new(old);
    let (found, exhausted) = (body.label(), body.label());
    let mut unroller =
        Unroller { old, live: Liveness::new(old, |_, _| true), body, sought: may, found };
    unroller.copy(0, exhausted, 0);
    let mut body = unroller.body;
    for (label, answer) in [(exhausted, !may), (found, may)] {
        body.place(label);
        body.help(None, Op::Return, &[Operand::Int(answer.into())]);
    }
    body.finish_as(draft)
}

impl Unroller<'_> {
    /// Writes the commands from `first` on. A way that does not give what is sought goes to `next`.
    fn copy(&mut self, first: usize, next: Label, depth: u32) {
        let mut labels = FxHashMap::from_iter([(first, self.body.label())]);
        for (at, command) in self.old.commands.iter().enumerate().skip(first) {
            let Some(&label) = labels.get(&at) else { continue };
            self.body.place(label);
            let mut label_of = |body: &mut Body, target: u32| {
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
                    self.body.help(None, Op::Branch(test, self.found), &[result, Operand::Int(0)]);
                    self.body.goto(next);
                }
                (Op::Switch(cases, default), &[index]) => {
                    for &(value, target) in cases {
                        let op = Op::Branch(Test::Eq, label_of(&mut self.body, target));
                        self.body.help(None, op, &[index, Operand::Int(value)]);
                    }
                    let default = label_of(&mut self.body, *default);
                    self.body.goto(default);
                }
                _ => {
                    let Command { to, mut op, operands, .. } = command.clone();
                    op.retarget(|target| label_of(&mut self.body, target));
                    op.falls_through().then(|| label_of(&mut self.body, at as u32 + 1));
                    self.body.help(to, op, &operands);
                }
            }
        }
    }

    fn each_way(&mut self, at: usize, values: std::ops::RangeInclusive<i32>, depth: u32) {
        let save = |&local| {
            (
                local,
                self.body.compute(
                    self.old.kind(local).scalar(),
                    Op::Copy,
                    &[Operand::Local(local)],
                ),
            )
        };
        let saved: Vec<_> = self.live.before(at).iter().map(save).collect();
        for value in values {
            saved.iter().for_each(|&(local, copy)| self.body.help(Some(local), Op::Copy, &[copy]));
            self.body.help(self.old.commands[at].to, Op::Copy, &[Operand::Int(value)]);
            let next = self.body.label();
            self.copy(at + 1, next, depth + 1);
            self.body.place(next);
        }
    }
}
