//! The predicates as expressions, and the automaton of violations as a never claim.

use indexmap::IndexSet;

use super::guards::{ME, Outcome};
use super::writer::{Stand, Writer, comment};
use crate::program::bir::{Op, ProcId};
use crate::property::{Automaton, Cube, Letters, Temporal};

const TOO_HARD: &str = "a predicate that is very large, or computes on `long`s or floats";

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
                        let test = test
                            .map(|test| self.test(test, first).map(|text| format!(" && {text}")))
                            .transpose()?;
                        places.push(format!("stand[{ME}] == {number}{}", test.unwrap_or_default()));
                    }
                    first += command.operands.len();
                }
            }
            let mut all: Vec<_> =
                predicate.test.map(|test| self.test(test, 0)).transpose()?.into_iter().collect();
            text += &format!("\n{}\n", comment(&predicate.name));
            if !places.is_empty() {
                text += &format!("#define AT{atom}({ME}) ({})\n", places.join(" || "));
                all.extend(
                    (0..self.plan.request.sizes.threads)
                        .map(|thread| format!("AT{atom}({thread})")),
                );
            }
            text += &format!(
                "#define P{atom} ({})\n",
                if all.is_empty() { "false".to_owned() } else { all.join(" || ") }
            );
        }
        Ok(text)
    }

    /// With whether it accepts by a cycle. A state is the automaton's, and how many debts are paid.
    pub(super) fn claim(&self, temporal: &Temporal) -> Result<(String, bool), &'static str> {
        let automaton = Automaton::of_violations(
            &temporal.formula,
            &temporal.from,
            self.plan.model.predicates.len(),
        );
        let Automaton { start, states, groups, .. } = automaton.ok_or(TOO_HARD)?;
        let debts = |state: usize| -> Vec<_> {
            let members = (0..states.len()).filter(|&other| groups[other] == groups[state]);
            let inner = members
                .flat_map(|member| &states[member])
                .filter(|edge| groups[edge.target] == groups[state]);
            let owed = inner.fold(0, |all, edge| all | edge.promises);
            (0..64).filter(|bit| groups[state].is_some() && owed >> bit & 1 != 0).collect()
        };
        let accepts =
            |(state, paid): (usize, usize)| groups[state].is_some() && paid == debts(state).len();
        let label = |own: (usize, usize)| {
            format!("{}_{}_{}", if accepts(own) { "accept" } else { "state" }, own.0, own.1)
        };
        let (mut text, mut all) = (self.predicates()?, IndexSet::from([(start, 0)]));
        text += &format!(
            "\n{}\nnever {{\n",
            comment(&format!("The runs that violate {}.", temporal.name))
        );
        for next in 0.. {
            let Some(&(state, paid)) = all.get_index(next) else { break };
            text += &format!("{}:\n  if\n", label((state, paid)));
            for edge in &states[state] {
                let test = format!("!dropped && ({})", guard(&edge.letters));
                if edge.target == Automaton::SINK {
                    text += &format!("  :: atomic {{ {test} -> assert(false) }}\n");
                    continue;
                }
                let stays = groups[edge.target] == groups[state];
                let mut paid = if stays && !accepts((state, paid)) { paid } else { 0 };
                while stays
                    && debts(state).get(paid).is_some_and(|bit| edge.promises >> bit & 1 == 0)
                {
                    paid += 1;
                }
                all.insert((edge.target, paid));
                text += &format!("  :: {test} -> goto {}\n", label((edge.target, paid)));
            }
            text += if states[state].is_empty() { "  :: false\n  fi;\n" } else { "  fi;\n" };
            text += if next + 1 == all.len() { "  false\n}\n" } else { "" };
        }
        Ok((text, all.into_iter().any(accepts)))
    }
}
