//! The predicates as expressions, and the automaton of violations as a never claim.

use indexmap::IndexSet;

use super::{ME, Outcome, Stand, Writer, comment};
use crate::program::bir::{Op, ProcId};
use crate::property::{Automaton, Cube, Letters, Temporal};

const TOO_HARD: &str = "a predicate that is very large, or computes on `long`s or floats";

pub(super) struct Claim {
    pub text: String,
    /// Whether it accepts by a cycle.
    pub has_cycles: bool,
}

fn guard(letters: &Letters) -> String {
    let cube = |Cube { tested, truths }| {
        let atoms = (0..16).filter(|atom| tested >> atom & 1 != 0);
        let literals =
            atoms.map(|atom| format!("{}P{atom}", if truths >> atom & 1 != 0 { "" } else { "!" }));
        literals.reduce(|a, b| format!("{a} && {b}")).unwrap_or("true".to_owned())
    };
    letters.cubes().into_iter().map(cube).collect::<Vec<_>>().join(" || ")
}

impl Writer<'_> {
    /// Its parameters are a thread's arguments from `first` on.
    fn test(&self, id: ProcId, first: usize) -> Result<String, &'static str> {
        let truth = |outcome: &Outcome| match outcome {
            Outcome::Returns(value) => Some(match &**value {
                "0" => "false".to_owned(),
                "1" => "true".to_owned(),
                other => format!("({other} != 0)"),
            }),
            Outcome::Traps => Some("false".to_owned()),
            _ => None,
        };
        let text = self.outcome(id, true).spelt(&truth).ok_or(TOO_HARD)?;
        Ok(text.replace(&format!("ARG({ME}, "), &format!("ARG({ME}, {first} + ")))
    }

    fn predicates(&self) -> Result<String, &'static str> {
        let (model, mut text) = (self.plan.model, String::new());
        for (predicate, atom) in model.predicates.iter().zip(0..) {
            let mut places = Vec::new();
            for (stand, number) in self.stands.values().zip(1..) {
                let &Stand::Marks(id, at) = stand else { continue };
                let mut first = 0;
                for command in &model[id].code.commands[at..] {
                    let Op::Mark(marked, test) = command.op else { break };
                    if marked.0 == atom {
                        let mut place = format!("stand[{ME}] == {number}");
                        if let Some(test) = test {
                            place += &format!(" && {}", self.test(test, first)?);
                        }
                        places.push(place);
                    }
                    first += command.operands.len();
                }
            }
            let mut ways =
                Vec::from_iter(predicate.test.map(|test| self.test(test, 0)).transpose()?);
            text += &format!("\n{}\n", comment(&predicate.name));
            if !places.is_empty() {
                text += &format!("#define AT{atom}({ME}) ({})\n", places.join(" || "));
                let threads = 0..self.plan.request.sizes.threads;
                ways.extend(threads.map(|thread| format!("AT{atom}({thread})")));
            }
            let truth = if ways.is_empty() { "false".to_owned() } else { ways.join(" || ") };
            text += &format!("#define P{atom} ({truth})\n");
        }
        Ok(text)
    }

    /// Spin needs one acceptance set, so the automaton is degeneralised: a state of the claim is the
    /// automaton's, with how many of its component's acceptance conditions have been met in turn.
    pub fn claim(&self, temporal: &Temporal) -> Result<Claim, &'static str> {
        let atoms = self.plan.model.predicates.len();
        let automaton = Automaton::of_violations(&temporal.formula, &temporal.from, atoms);
        let Automaton { start, states, groups, .. } = automaton.ok_or(TOO_HARD)?;
        let conditions = |state: usize| -> Vec<_> {
            let members = (0..states.len()).filter(|&other| groups[other] == groups[state]);
            let edges = members.flat_map(|member| &states[member]);
            let inner = edges.filter(|edge| groups[edge.target] == groups[state]);
            let promised = inner.fold(0, |all, edge| all | edge.promises);
            (0..64).filter(|bit| groups[state].is_some() && promised >> bit & 1 != 0).collect()
        };
        let accepts = |(state, met): (usize, usize)| {
            groups[state].is_some() && met == conditions(state).len()
        };
        let label = |(state, met)| {
            format!("{}_{state}_{met}", if accepts((state, met)) { "accept" } else { "state" })
        };
        let (mut text, mut all) = (self.predicates()?, IndexSet::from([(start, 0)]));
        let heading = comment(&format!("The runs that violate {}.", temporal.name));
        text += &format!("\n{heading}\nnever {{\n");
        for next in 0.. {
            let Some(&(state, met)) = all.get_index(next) else { break };
            text += &format!("{}:\n  if\n", label((state, met)));
            for edge in &states[state] {
                let test = format!("!dropped && ({})", guard(&edge.letters));
                if edge.target == Automaton::SINK {
                    text += &format!("  :: atomic {{ {test} -> assert(false) }}\n");
                    continue;
                }
                let stays = groups[edge.target] == groups[state];
                let mut met = if stays && !accepts((state, met)) { met } else { 0 };
                let is_met = |bit: &u32| edge.promises >> bit & 1 == 0;
                while stays && conditions(state).get(met).is_some_and(is_met) {
                    met += 1;
                }
                all.insert((edge.target, met));
                text += &format!("  :: {test} -> goto {}\n", label((edge.target, met)));
            }
            text += if states[state].is_empty() { "  :: false\n  fi;\n" } else { "  fi;\n" };
            text += if next + 1 == all.len() { "  false\n}\n" } else { "" };
        }
        Ok(Claim { text, has_cycles: all.into_iter().any(accepts) })
    }
}
