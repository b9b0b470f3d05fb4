//! The truth of the predicates in each state of an abstract run, and of its temporal property, as
//! terms over the inputs.

use super::symbolic::Symbolic;
use super::terms::Terms;
use crate::logic::concrete::NodeId;
use crate::program::bir::{Builtin, Code, Command, Kind, Op, Operand, ProcId, Test};
use crate::program::checker::Stepper;
use crate::program::reduce::specialise::{Note, Term};
use crate::property::Logic;

/// Of all the ways through one test.
const MOST_STEPS: u32 = 10_000;

/// Executes one test symbolically. An object is a constant `int` here.
struct Evaluation<'a, 's> {
    symbolic: &'a mut Symbolic<'s>,
    stepper: &'a Stepper<'a>,
    code: &'a Code,
    steps: u32,
}

fn held_as(kind: Kind) -> Kind {
    if kind == Kind::Ref { Kind::Int } else { kind }
}

impl Evaluation<'_, '_> {
    /// Whether the test passes from a command on. None, if that cannot be said.
    fn passes(&mut self, mut at: usize, mut locals: Vec<Option<NodeId>>) -> Option<NodeId> {
        loop {
            self.steps = self.steps.checked_sub(1)?;
            let (command, stepper, terms) =
                (&self.code.commands[at], self.stepper, &mut self.symbolic.terms);
            let operand = |operand: &Operand| match operand.local() {
                Some(local) => locals[local.index()],
                None => Some(terms.number(stepper.value(0, *operand), held_as(operand.kind(&[])))),
            };
            let operands = command.operands.iter().map(operand).collect::<Option<Vec<_>>>()?;
            let known = |at: usize| {
                let integer = terms.nodes.as_constant(operands[at])?.as_integer()?;
                Some(i32::try_from(integer).ok()? as u32)
            };
            let kind = command.to.map_or(Kind::Int, |to| held_as(self.code.kind(to)));
            let mut address = None;
            let result = match command.op {
                Op::Goto(target) => {
                    at = target as usize;
                    continue;
                }
                Op::Branch(test, target) => {
                    let truth = terms.test(test, operands[0], operands[1]);
                    if let Some(passes) = terms.truth(truth) {
                        at = if passes { target as usize } else { at + 1 };
                        continue;
                    }
                    let then = self.passes(target as usize, locals.clone())?;
                    let otherwise = self.passes(at + 1, locals)?;
                    return Some(self.symbolic.terms.choice(truth, then, otherwise));
                }
                Op::Return => {
                    let zero = terms.number(0, Kind::Int);
                    return Some(terms.test(Test::Ne, operands[0], zero));
                }
                Op::Is(ty) => Some(terms.number(stepper.is(known(0)?, ty).into(), kind)),
                Op::Builtin(Builtin::Length) => {
                    stepper.length(known(0)?).map(|(length, _)| terms.number(length.into(), kind))
                }
                Op::Get(_) | Op::Read(_) | Op::Builtin(Builtin::Load) => {
                    address = match command.op {
                        Op::Get(field) => stepper.field(known(0)?, field),
                        Op::Read(global) => Some(stepper.global(global)),
                        _ => stepper.element(known(0)?, known(1)?),
                    };
                    None
                }
                _ => Some(terms.apply(&command.op, &operands, kind)),
            };
            // A test that traps fails.
            let read = address.map(|address| self.symbolic.read(stepper, address, kind).term);
            let Some(result) = result.or(read) else {
                return Some(self.symbolic.terms.boolean(false));
            };
            locals[command.to?.index()] = Some(result);
            at += 1;
        }
    }
}

/// A run, as a word whose letters are terms.
struct Word<'a> {
    terms: &'a mut Terms,
    letters: &'a [Vec<NodeId>],
}

impl Logic for Word<'_> {
    type Truth = NodeId;

    fn constant(&mut self, value: bool) -> NodeId {
        self.terms.boolean(value)
    }

    fn atom(&mut self, atom: u32, at: usize) -> NodeId {
        self.letters[at][atom as usize]
    }

    fn choice(&mut self, test: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        self.terms.choice(test, then, otherwise)
    }
}

impl Symbolic<'_> {
    fn passes(&mut self, stepper: &Stepper, test: ProcId, operands: Vec<NodeId>) -> Option<NodeId> {
        let (code, mut locals) =
            (&self.unabstracted[test].code, Vec::from_iter(operands.into_iter().map(Some)));
        locals.resize(code.locals.len(), None);
        Evaluation { symbolic: self, stepper, code, steps: MOST_STEPS }.passes(0, locals)
    }

    fn letter(&mut self, stepper: &Stepper) -> Option<Vec<NodeId>> {
        let (no, yes) = (self.terms.boolean(false), self.terms.boolean(true));
        let tests = self.unabstracted.predicates.iter().map(|predicate| predicate.test);
        let mut letter = tests
            .map(|test| test.map_or(Some(no), |test| self.passes(stepper, test, Vec::new())))
            .collect::<Option<Vec<_>>>()?;
        for thread in 0..stepper.threads() {
            let Some(here) = stepper.position(thread) else { continue };
            let code = &self.reduced.model[here.id].code;
            let is_mark = |command: &&Command| matches!(command.op, Op::Mark(..));
            let marks = code.commands[here.at..].iter().take_while(is_mark).count();
            let sources = &self.reduced.origins[here.id.index()].sources[here.at..][..marks];
            for note in sources.iter().flat_map(|source| &source.notes) {
                let Note::Observe { predicate, test, operands } = note else { continue };
                let operand = |&term: &Term| match term {
                    Term::Concrete(operand) => {
                        let kind = held_as(code.kind(operand));
                        self.terms.number(stepper.value(thread, operand), kind)
                    }
                    _ => self.evaluate(stepper, thread, here, term).term,
                };
                let operands = operands.iter().map(operand).collect();
                let passes = test.map_or(Some(yes), |test| self.passes(stepper, test, operands))?;
                letter[*predicate as usize] =
                    self.terms.choice(passes, yes, letter[*predicate as usize]);
            }
        }
        Some(letter)
    }

    pub fn observe(&mut self, stepper: &Stepper) {
        self.letters = self.letters.take().and_then(|mut letters| {
            let letter = self.letter(stepper)?;
            letters.extend((letters.last() != Some(&letter)).then_some(letter));
            Some(letters)
        });
    }

    /// That the run violates the temporal property, if there is one.
    pub fn violation(&mut self) -> Option<NodeId> {
        let (temporal, letters) = (self.unabstracted.temporals.first()?, self.letters.as_ref()?);
        let violated =
            (!temporal.from.clone()).until(temporal.from.clone().and(!temporal.formula.clone()));
        let mut word = Word { terms: &mut self.terms, letters };
        Some(violated.value_on(&mut word, letters.len(), self.first_letter_in_cycle))
    }
}
