//! Writes a block from the definition of a domain, by learning it from examples on narrow types.
//! What comes out is only a guess, which the driver must prove.
//!
//! A block is a decision list. As in Alur, Radhakrishna and Udupa (TACAS 2017), its results and its
//! guards are found apart: `fields` finds results that are right on many examples, and `guards`
//! tells those examples from the rest.

mod approximate;
mod exact;
mod examples;
mod fields;
mod guards;
mod names;
mod print;
mod terms;
mod vocabulary;

pub(crate) use examples::Instance;
use fixedbitset::FixedBitSet;
pub(crate) use names::Names;

use self::examples::{Code, Examples};
use self::fields::{Finder, Target};
use self::guards::Literal;
use self::terms::{Operator, TermId, Terms};
use self::vocabulary::Vocabulary;
use super::Role;
use super::precision::specification::Purpose;
use crate::base::deadline::Deadline;
use crate::logic::concrete::Type;

const TERMS: usize = 12_000;
/// How many terms are tried for the first field, for the second, and for each later one.
const BRANCHES: [usize; 3] = [4, 2, 1];

#[derive(Clone, PartialEq)]
enum Answer {
    Top,
    Empty,
    Outcome(bool),
    /// Those of each element, one after another.
    Fields(Vec<TermId>),
}

#[derive(Clone)]
pub(crate) struct Case {
    guard: Vec<Literal>,
    answer: Answer,
}

impl Case {
    pub const TOP: Self = Self { guard: Vec::new(), answer: Answer::Top };
}

/// What an answer gives on each example: how many values, or `None` if it is wrong.
type Sizes = Vec<Option<u32>>;

pub(crate) struct Synthesiser<'e> {
    examples: &'e Examples<'e>,
    names: &'e Names,
    terms: Terms<'e>,
    vocabulary: Vocabulary,
    /// For each field of each element, that of the best result.
    targets: Vec<Vec<Code>>,
    deadline: Deadline,
}

/// `effort` multiplies the number of terms. `instances` is not empty.
pub(crate) fn with_synthesiser<T>(
    instances: Vec<Instance>,
    (names, role): (&Names, &Role),
    (effort, deadline): (u32, Deadline),
    work: impl FnOnce(&mut Synthesiser) -> T,
) -> T {
    let examples = &Examples::new(instances);
    let (mut terms, op) =
        (Terms::new(examples), role.operation().and_then(|operation| operation.op));
    let vocabulary =
        Vocabulary::new(examples, &mut terms, names, op, TERMS * effort.min(50) as usize);
    let (elements, fields) = (examples.all[0].required.len(), names.fields.len());
    let target = |at: usize| {
        examples.column(|example, _| {
            example.best.get(at / fields).map_or(0, |best| best.fields[at % fields])
        })
    };
    let targets = (0..elements * fields).map(target).collect();
    work(&mut Synthesiser { examples, names, terms, vocabulary, targets, deadline })
}

impl<'e> Synthesiser<'e> {
    pub fn print(&self, cases: &[Case]) -> Vec<String> {
        print::block(self.names, &self.terms, &self.vocabulary.fields, cases)
    }

    fn set(&self, has: impl Fn(usize) -> bool) -> FixedBitSet {
        let mut set = FixedBitSet::with_capacity(self.examples.all.len());
        set.extend((0..self.examples.all.len()).filter(|&at| has(at)));
        set
    }

    fn sizes(&self, answer: &Answer, examples: &[usize]) -> Sizes {
        let all = examples.iter().map(|&at| &self.examples.all[at]);
        match *answer {
            Answer::Top => all.map(|example| Some(example.top_size)).collect(),
            Answer::Empty => all.map(|example| (example.least_size == 0).then_some(0)).collect(),
            Answer::Outcome(truth) => all
                .map(|example| (!example.required[0].contains((!truth).into())).then_some(1))
                .collect(),
            Answer::Fields(ref terms) => {
                let columns =
                    Vec::from_iter(terms.iter().map(|&term| self.terms.values(term, examples)));
                let mut fields = Vec::new();
                let size = |(position, &example): (usize, &usize)| {
                    fields.clear();
                    fields.extend(columns.iter().map(|column| column[position]));
                    self.examples.size(example, &fields)
                };
                examples.iter().enumerate().map(size).collect()
            }
        }
    }

    fn all_sizes(&self, answer: &Answer) -> Sizes {
        self.sizes(answer, &Vec::from_iter(0..self.examples.all.len()))
    }

    /// The shortest terms that have the same values on these examples.
    fn shortened(&mut self, answer: &Answer, examples: &FixedBitSet) -> Answer {
        let Answer::Fields(fields) = answer else { return answer.clone() };
        let examples = Vec::from_iter(examples.ones());
        let shortest = |(field, &term): (usize, &TermId)| {
            let (column, mut found) = (self.terms.column(term), vec![term]);
            let banks = [&self.vocabulary.plain_bank, &self.vocabulary.bank];
            for bank in if self.is_boolean(field) { &[][..] } else { &banks } {
                let mut finder = Finder { terms: &mut self.terms, bank, covers: &[] };
                found.extend(finder.matches(Target { column: &column, examples: &examples }, 0, 0));
            }
            let weight = |&term: &TermId| self.terms.length(term) + self.terms.costs[term];
            found.into_iter().min_by_key(weight).expect("it has the old one")
        };
        Answer::Fields(fields.iter().enumerate().map(shortest).collect())
    }

    /// `T`, `{}`, and results that are the best on many of these examples.
    fn answers(&mut self, open: &FixedBitSet, most_cost: usize) -> Vec<Answer> {
        let (mut answers, all) = (vec![Answer::Top, Answer::Empty], &self.examples.all);
        if self.examples.purpose() == Purpose::Test {
            answers.extend([true, false].map(Answer::Outcome));
            return answers;
        }
        let filled = Vec::from_iter(open.ones().filter(|&at| !all[at].best.is_empty()));
        let proper = Vec::from_iter(
            filled.iter().copied().filter(|&at| all[at].least_size < all[at].top_size),
        );
        self.extend(&mut Vec::new(), &proper, most_cost, &mut answers);
        if proper.len() < filled.len() {
            self.extend(&mut Vec::new(), &filled, most_cost, &mut answers);
        }
        answers
    }

    /// Finds the next field where the `chosen` ones are right.
    fn extend(
        &mut self,
        chosen: &mut Vec<TermId>,
        examples: &[usize],
        most_cost: usize,
        answers: &mut Vec<Answer>,
    ) {
        if examples.is_empty() || self.deadline.has_passed() {
            return;
        }
        let Some(column) = self.targets.get(chosen.len()).cloned() else {
            let answer = Answer::Fields(chosen.clone());
            return answers.extend((!answers.contains(&answer)).then_some(answer));
        };
        let (target, count) = (Target { column: &column, examples }, BRANCHES[chosen.len().min(2)]);
        let mut finder = match self.is_boolean(chosen.len()) {
            true => Finder {
                terms: &mut self.terms,
                bank: &self.vocabulary.truth_bank,
                covers: &[Operator::Either, Operator::Both],
            },
            false => self.finder(),
        };
        for term in finder.matches(target, count, most_cost) {
            let (right, _) = target.split(&self.terms, term);
            chosen.push(term);
            self.extend(chosen, &right, most_cost, answers);
            chosen.pop();
        }
    }

    fn is_boolean(&self, field: usize) -> bool {
        let types = &self.examples.instances[0].universe.field_types;
        types[field % types.len()] == Type::Boolean
    }

    fn finder(&mut self) -> Finder<'_, 'e> {
        Finder {
            terms: &mut self.terms,
            bank: &self.vocabulary.bank,
            covers: &self.vocabulary.covers,
        }
    }
}
