//! Writes a block from the definition of a domain, by learning it from examples on narrow types.
//! What comes out is only a guess, which the driver must prove.
//!
//! A block is a decision list. As in Alur, Radhakrishna and Udupa (TACAS 2017), its results and its
//! guards are found apart: `fields` finds results that are right on many examples, and `guards`
//! tells those examples from the rest.

mod examples;
mod fields;
mod guards;
mod print;
mod terms;
mod vocabulary;

pub(crate) use examples::Instance;
use fixedbitset::FixedBitSet;

use self::examples::{Code, Examples, sample};
use self::fields::{Finder, PLAINEST, Target};
use self::guards::{Guard, Guards, Literal};
use self::terms::{Bank, Operator, TermId, Terms};
use self::vocabulary::Vocabulary;
use super::precision::universe::{Purpose, tuples};
use super::{Block, Domains, Role};
use crate::base::deadline::Deadline;
use crate::base::source::Sources;
use crate::logic::concrete::{Op, Type};

const TERMS: usize = 12_000;
const PLAIN_COST: usize = 7;
const MOST_EXACT_CASES: usize = 8;
const MOST_LOOSE_CASES: usize = 4;
/// A case in a block that is not exact anyway must improve one example in so many.
const RAREST_CASE: usize = 40;
/// How many terms are tried for the first field, for the second, and for each later one.
const BRANCHES: [usize; 3] = [4, 2, 1];
const MOST_COMBINATIONS: usize = 4000;

/// How the parts of a block are written.
pub(crate) struct Names {
    header: String,
    constructor: String,
    ty: String,
    parameters: Vec<String>,
    fields: Vec<Field>,
    /// The operands and the formula of an operation that the user has defined.
    definition: Option<(Vec<String>, String)>,
}

struct Field {
    name: String,
    /// Its type, if that is an integer other than the domain's.
    other_type: Option<Type>,
}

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

/// A case of an exact block, with the examples on which its answer is the best.
struct Entry {
    guard: Guard,
    answer: Answer,
    right: FixedBitSet,
}

/// A later case may turn out to do the work of an earlier one.
fn without_needless(mut list: Vec<Entry>) -> Vec<Case> {
    for position in (0..list.len() - 1).rev() {
        let mut open = list[position].guard.examples.clone();
        list[..position].iter().for_each(|earlier| open.difference_with(&earlier.guard.examples));
        let is_needless = list[position + 1..].iter().all(|later| {
            let taken = &open & &later.guard.examples;
            open.difference_with(&taken);
            taken.is_subset(&later.right)
        });
        if is_needless {
            list.remove(position);
        }
    }
    list.into_iter()
        .map(|entry| Case { guard: entry.guard.literals, answer: entry.answer })
        .collect()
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

impl Names {
    /// `constructor` and `ty` are as the definition's header has them.
    pub fn new(
        domains: &Domains,
        block: &Block,
        [constructor, ty]: [&str; 2],
        sources: &Sources,
    ) -> Self {
        let carrier = &domains.carriers[block.domain];
        let operation = block.role.operation();
        let keyword = match &block.role {
            Role::Transfer(operation) if operation.is_test => "test",
            Role::Transfer(_) => "operator",
            Role::Narrow(_, true) => "narrow",
            Role::Narrow(_, false) => "narrow not",
            Role::Backward(_) => "backward",
            _ => &block.name,
        };
        let symbol = operation.and_then(|operation| operation.op).map(|op| op.symbol(carrier.ty));
        let words = [
            block.claims_best.then_some("best"),
            Some(keyword),
            symbol,
            operation.map(|operation| &*operation.name),
        ];
        let letters =
            ('a'..).take(operation.map_or(2, |operation| operation.arity)).map(String::from);
        let parameters: Vec<_> = match block.role {
            Role::Abstract => vec!["n".into()],
            Role::Backward(_) => ["result".into()].into_iter().chain(letters).collect(),
            _ => letters.collect(),
        };
        let header = format!(
            "{} ({})",
            Vec::from_iter(words.into_iter().flatten()).join(" "),
            parameters.join(", ")
        );
        let fields = carrier.fields.iter().map(|field| {
            let other_type =
                Some(field.sort.ty()).filter(|&ty| ty != carrier.ty && ty != Type::Boolean);
            Field { name: field.name.clone(), other_type }
        });
        let definition =
            operation.map(|operation| &domains.blocks[operation.meaning]).and_then(|meaning| {
                let operands =
                    meaning.routine.parameters.iter().map(|parameter| parameter.name.clone());
                Some((operands.collect(), sources.text(meaning.span?).to_owned()))
            });
        Self {
            header,
            constructor: constructor.into(),
            ty: ty.into(),
            parameters,
            fields: fields.collect(),
            definition,
        }
    }
}

impl Synthesiser<'_> {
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

    /// Cases that give the best result on every example.
    pub fn exact(&mut self) -> Option<Vec<Case>> {
        // Several plain cases are easier to read than one clever formula in `min` and `max`.
        let plain = if self.vocabulary.is_bitwise { None } else { self.decision_list(PLAIN_COST) };
        plain.or_else(|| self.decision_list(usize::MAX))
    }

    fn decision_list(&mut self, most_cost: usize) -> Option<Vec<Case>> {
        let (mut open, mut list, examples) = (self.set(|_| true), Vec::new(), self.examples);
        let mut guards = None;
        while list.len() < MOST_EXACT_CASES && !self.deadline.has_passed() {
            let answers = self.answers(&open, most_cost);
            let answers =
                answers.into_iter().map(|answer| (answer.clone(), self.exact_on(&answer)));
            let answers = Vec::from_iter(answers);
            if let Some((answer, _)) = answers.iter().find(|(_, right)| open.is_subset(right)) {
                let guard = Guard { literals: Vec::new(), examples: self.set(|_| true) };
                list.push(self.entry(guard, answer, &open));
                return Some(without_needless(list));
            }
            let conditions = &self.vocabulary.conditions;
            let guards =
                guards.get_or_insert_with(|| Guards::new(examples, &self.terms, conditions, 4));
            // A case that takes less than this leaves too much for the others.
            let least = open.count_ones(..) / (3 * (MOST_EXACT_CASES - list.len()));
            // A test reads best as its definite outcomes, and then `T`.
            let is_test = examples.purpose() == Purpose::Test;
            let entries = answers[is_test.into()..].iter().filter_map(|(answer, right)| {
                let (mut wanted, (_, for_top)) = (&open & right, &answers[0]);
                let banned = &open ^ &wanted;
                // Where `T` is right too, it can be left to a later case.
                if *answer != Answer::Top {
                    wanted.difference_with(for_top);
                }
                let (guard, count) = guards.separate(&wanted, &banned, least)?;
                let rest = &open ^ &(&open & &guard.examples);
                let ends_list = answers.iter().any(|(_, right)| rest.is_subset(right));
                let worth = if ends_list { usize::MAX - guard.literals.len() } else { count };
                Some((worth, guard, answer))
            });
            let (_, guard, answer) = entries.min_by_key(|&(worth, ..)| std::cmp::Reverse(worth))?;
            let entry = self.entry(guard, answer, &open);
            open.difference_with(&entry.guard.examples);
            list.push(entry);
        }
        None
    }

    /// Cases each of which is sound on every example by itself. The last has no guard. The block
    /// will not be exact anyway, so it is kept plain.
    pub fn approximate(&mut self) -> Vec<Case> {
        let (examples, answer) = (self.examples, self.bounds());
        let mut current = self.all_sizes(&answer);
        let mut cases = vec![Case { guard: Vec::new(), answer }];
        let guards = Guards::new(examples, &self.terms, &self.vocabulary.plain_conditions, 3);
        // A gain on a very narrow type is often an accident.
        let bits = |at: usize| examples.instances[examples.all[at].instance].universe.machine.bits;
        let widest = (0..examples.all.len()).map(bits).max();
        let counted = self.set(|at| Some(bits(at)) == widest);
        while cases.len() <= MOST_LOOSE_CASES && !self.deadline.has_passed() {
            let loose =
                self.set(|at| counted[at] && current[at] != Some(examples.all[at].least_size));
            let (mut least, mut best) = (counted.count_ones(..) / RAREST_CASE, None);
            for answer in self.answers(&loose, PLAINEST) {
                let sizes = self.all_sizes(&answer);
                let worse = self.set(|at| sizes[at].is_none() || sizes[at] > current[at]);
                let is_much_less = |at: usize| {
                    sizes[at] == Some(examples.all[at].least_size) && loose[at]
                        || sizes[at].map(|size| 2 * size) < current[at]
                };
                let better = self.set(|at| counted[at] && !worse[at] && is_much_less(at));
                if let Some((guard, count)) = guards.separate(&better, &worse, least) {
                    (least, best) = (count, Some((guard, answer, sizes)));
                }
            }
            let Some((guard, answer, sizes)) = best else { break };
            guard.examples.ones().for_each(|at| current[at] = sizes[at]);
            let answer = self.shortened(&answer, &guard.examples);
            cases.insert(0, Case { guard: guard.literals, answer });
        }
        cases
    }

    fn exact_on(&self, answer: &Answer) -> FixedBitSet {
        let sizes = self.all_sizes(answer);
        self.set(|at| sizes[at] == Some(self.examples.all[at].least_size))
    }

    fn entry(&mut self, guard: Guard, answer: &Answer, open: &FixedBitSet) -> Entry {
        let answer = self.shortened(answer, &(open & &guard.examples));
        Entry { guard, right: self.exact_on(&answer), answer }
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
        let truths = Bank(self.vocabulary.truths.clone());
        let mut finder = match self.is_boolean(chosen.len()) {
            true => Finder { terms: &mut self.terms, bank: &truths, covers: &[] },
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

    /// The tightest result that is made of bounds on the fields, and is sound on every example.
    fn bounds(&mut self) -> Answer {
        let (examples, count) = (self.examples, self.names.fields.len());
        let filled =
            Vec::from_iter((0..examples.all.len()).filter(|&at| !examples.all[at].best.is_empty()));
        let (few, mut best) = (sample(&filled, 128), Answer::Top);
        // A logarithm, since to halve a small element is worth as much as to halve a large one.
        let cost = |sizes: Sizes| {
            sizes
                .into_iter()
                .map(|size| size.map(|size| u64::from((1 + size * size).ilog2())))
                .sum::<Option<u64>>()
        };
        let mut least = cost(self.all_sizes(&best));
        let operands = &self.vocabulary.fields
            [self.vocabulary.fields.len().saturating_sub(self.targets.len() / count)..];
        let mut fields =
            if self.targets.len() > count { operands.concat() } else { vec![0; count] };
        for first in (0..self.targets.len()).step_by(count).filter(|_| !filled.is_empty()) {
            let whole = |element: &[TermId], fields: &[TermId]| {
                Answer::Fields([&fields[..first], element, &fields[first + count..]].concat())
            };
            let mut elements = self.combinations(first, &filled);
            elements.retain(|element| cost(self.sizes(&whole(element, &fields), &few)).is_some());
            elements.sort_by_cached_key(|element| {
                let size = element.iter().map(|&term| self.terms.costs[term] as u64).sum::<u64>();
                cost(self.sizes(&whole(element, &fields), &few)).map(|cost| cost + size)
            });
            let tighter = elements.iter().take(40).find_map(|element| {
                let answer = whole(element, &fields);
                let total = cost(self.all_sizes(&answer)).filter(|&total| Some(total) < least)?;
                Some((element, answer, total))
            });
            if let Some((element, answer, total)) = tighter {
                fields[first..first + count].copy_from_slice(element);
                (best, least) = (answer, Some(total));
            }
        }
        best
    }

    /// Choices of the fields of one element. An invariant may tie a field to another, so one may
    /// also be a leaf that is reduced by another.
    fn combinations(&mut self, first: usize, examples: &[usize]) -> Vec<Vec<TermId>> {
        let count = self.names.fields.len();
        let choices = Vec::from_iter((first..first + count).map(|field| {
            let column = self.targets[field].clone();
            let mut choices = match self.is_boolean(field) {
                true => self.vocabulary.truths.clone(),
                false => self.finder().bounds(Target { column: &column, examples }),
            };
            choices.extend(
                self.vocabulary
                    .fields
                    .iter()
                    .filter(|fields| fields.len() == count)
                    .map(|fields| fields[field % count]),
            );
            choices
        }));
        let all = tuples(&Vec::from_iter(choices.iter().map(Vec::len))).take(MOST_COMBINATIONS);
        let mut elements: Vec<Vec<_>> = all
            .map(|tuple| tuple.iter().zip(&choices).map(|(&at, among)| among[at]).collect())
            .collect();
        if count == 2 && !self.is_boolean(0) && !self.is_boolean(1) {
            for (field, others) in [(0, &choices[1]), (1, &choices[0])] {
                for (&other, leaf) in others
                    .iter()
                    .flat_map(|other| self.vocabulary.leaves.iter().map(move |&leaf| (other, leaf)))
                {
                    let mut apply = |op, a, b| self.terms.apply(Operator::Primitive(op), a, b);
                    let flipped = apply(Op::Not, other, other);
                    let reduced = [
                        self.vocabulary.is_bitwise.then(|| apply(Op::And, leaf, flipped)),
                        self.vocabulary.is_bitwise.then(|| apply(Op::And, leaf, other)),
                        self.vocabulary.divides.then(|| apply(Op::FloorMod, leaf, other)),
                    ];
                    let pairs = reduced
                        .into_iter()
                        .flatten()
                        .map(|term| if field == 0 { vec![term, other] } else { vec![other, term] });
                    elements.extend(pairs);
                }
            }
        }
        elements
    }
}

impl<'e> Synthesiser<'e> {
    fn finder(&mut self) -> Finder<'_, 'e> {
        Finder {
            terms: &mut self.terms,
            bank: &self.vocabulary.bank,
            covers: &self.vocabulary.covers,
        }
    }
}
