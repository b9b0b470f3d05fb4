//! What a block may be made of. It follows from the domain's `contains`, and from the operation.
//!
//! A best result is mostly computed from the operation at the operands' extreme members. So terms
//! for those members are found first, and they and the operation's *corners* then count as leaves.

use dashu_int::IBig;

use super::Names;
use super::examples::{Code, Examples, sample};
use super::fields::{Finder, Target};
use super::names::Field;
use super::terms::{Bank, Operator, Term, TermId, Terms};
use crate::domain::precision::specification::Purpose;
use crate::domain::precision::universe::{Universe, ValueSet};
use crate::logic::concrete::{Formula, Node, Op, Type, Value};

const SAMPLE: usize = 160;
const PLAIN_TERMS: usize = 3000;
const MOST_TESTS_IN_A_FIELD: usize = 40;
const TERMS_FOR_A_MEMBER: usize = 1500;

pub(super) struct Vocabulary {
    pub bank: Bank,
    /// Without features.
    pub plain_bank: Bank,
    pub covers: Vec<Operator>,
    /// For each argument, its fields.
    pub fields: Vec<Vec<TermId>>,
    /// `false`, `true` and the fields that are booleans.
    pub truths: Vec<TermId>,
    /// For the fields that are booleans.
    pub truth_bank: Bank,
    pub leaves: Vec<TermId>,
    /// What a guard may be made of.
    pub conditions: Vec<TermId>,
    /// Those about the operands alone.
    pub plain_conditions: Vec<TermId>,
    pub is_bitwise: bool,
    pub divides: bool,
}

/// Two members of each operand: the least and the greatest, in some order of the values.
type Extremes = Vec<Option<[TermId; 2]>>;

struct Builder<'a, 'e> {
    examples: &'e Examples<'e>,
    terms: &'a mut Terms<'e>,
    names: &'a Names,
    operators: Vec<Operator>,
    covers: Vec<Operator>,
    constants: Vec<TermId>,
}

impl Vocabulary {
    /// `op` is `None` if the user has defined the operation, or if there is none.
    pub fn new<'e>(
        examples: &'e Examples<'e>,
        terms: &mut Terms<'e>,
        names: &Names,
        op: Option<Op>,
        most: usize,
    ) -> Self {
        let first = &examples.instances[0];
        let (contains, meaning) =
            (&first.universe.contains, first.meaning.as_ref().map(|[value, _]| value));
        let (is_bitwise, divides) = (contains.uses(Op::is_bitwise), contains.uses(Op::divides));
        let is_on_bits = is_bitwise || meaning.is_some_and(|meaning| meaning.uses(Op::is_bitwise));
        let groups: [(bool, &[Op]); 4] = [
            (is_on_bits, &[Op::Not, Op::And, Op::Or, Op::Xor]),
            (true, &[Op::Neg, Op::Add, Op::Sub]),
            (divides, &[Op::Gcd, Op::FloorMod, Op::Mul]),
            (contains.uses(Op::is_shift), &[Op::Shl, Op::Shr]),
        ];
        let chosen = groups.into_iter().filter(|&(is_used, _)| is_used).flat_map(|(_, ops)| ops);
        let mut operators = Vec::from_iter(chosen.copied().map(Operator::Primitive));
        let covers = if is_bitwise {
            [Op::Or, Op::And].map(Operator::Primitive)
        } else {
            [Operator::Max, Operator::Min]
        };
        operators.extend(covers.iter().filter(|_| !is_bitwise));
        let mut builder = Builder {
            examples,
            terms,
            names,
            operators,
            covers: covers.into(),
            constants: Vec::new(),
        };
        builder.constants =
            builder.constants(meaning.is_some_and(|meaning| meaning.uses(Op::is_shift)));

        let (fields, mut truths) = (builder.fields(), builder.truths());
        let is_boolean = |at: usize| {
            examples.purpose() != Purpose::Abstract
                && first.universe.field_types[at] == Type::Boolean
        };
        let of_kind = |fields: &[TermId], wanted| {
            Vec::from_iter(
                (0..fields.len()).filter(|&at| is_boolean(at) == wanted).map(|at| fields[at]),
            )
        };
        truths.extend(fields.iter().flat_map(|fields| of_kind(fields, true)));
        let numbers = Vec::from_iter(fields.iter().map(|fields| of_kind(fields, false)));
        let orders = [true, false].into_iter().filter(|&by_bits| is_bitwise || !by_bits);
        let orders = Vec::from_iter(orders.map(|by_bits| builder.extremes(&numbers, by_bits)));
        let members = orders.iter().flatten().flatten().flatten().copied();
        let operands = builder.terms.distinct(numbers.concat().into_iter().chain(members));

        let arity = first.specification.arity;
        let operation = op
            .map(Operator::Primitive)
            .or(meaning.filter(|_| arity <= 2).map(|_| Operator::Defined(arity)));
        let is_test = matches!(examples.purpose(), Purpose::Test | Purpose::Narrow(_));
        let (mut corners, mut conditions) = (Vec::new(), truths[2..].to_vec());
        for extremes in &orders {
            let extremes = &extremes[extremes.len().saturating_sub(arity)..];
            if let Some(operation) = operation {
                let found = builder.corners(operation, extremes);
                if is_test {
                    conditions.extend(found)
                } else {
                    corners.extend(
                        builder.named(found, !is_bitwise && !matches!(op, Some(Op::Add | Op::Sub))),
                    )
                }
            }
            conditions.extend(
                meaning.map(|meaning| builder.overflows(meaning, extremes)).unwrap_or_default(),
            );
        }
        let Builder { terms, mut operators, covers, constants, .. } = builder;
        operators.extend(operation.filter(|operation| !is_test && !operators.contains(operation)));
        let leaves = terms.distinct([&operands[..], &constants, &corners].concat());
        let is_simple = |&constant: &TermId| match &terms.all[constant] {
            Term::Constant(text) => ["0", "MIN", "WIDTH"].contains(&text.as_str()),
            _ => false,
        };
        let simple = Vec::from_iter(
            operands.iter().copied().chain(constants.iter().copied().filter(is_simple)),
        );
        conditions.extend(comparisons(terms, &simple));
        let plain_conditions = conditions.clone();
        // A guard on the least or the most of all corners is hard to read.
        let is_hull =
            |leaf: &TermId| !is_bitwise && corners.get(4..).is_some_and(|hull| hull.contains(leaf));
        conditions.extend(comparisons(
            terms,
            &Vec::from_iter(leaves.iter().copied().filter(|leaf| !is_hull(leaf))),
        ));
        if is_on_bits {
            conditions.extend(bit_tests(terms, &operands, constants[0]));
        }
        let (all, zero) = (Vec::from_iter(0..examples.all.len()), constants[0]);
        let [bank, plain_bank] =
            [(&leaves, most), (&[numbers.concat(), constants].concat(), PLAIN_TERMS)].map(
                |(leaves, most)| terms.enumerate(leaves, &operators, &sample(&all, SAMPLE), most),
            );
        let mut tests = Vec::new();
        if first.universe.field_types.contains(&Type::Boolean) {
            // `abstract` has only a number to make its booleans from.
            let small = plain_bank
                .0
                .iter()
                .filter(|&&term| examples.purpose() == Purpose::Abstract && terms.costs[term] == 3);
            let small = Vec::from_iter(small.copied());
            let are_zero =
                small.into_iter().map(|term| terms.apply(Operator::Primitive(Op::Eq), term, zero));
            let all = [&plain_conditions[..], &Vec::from_iter(are_zero)].concat();
            tests = terms.distinct(truths.iter().copied().chain(all));
            tests.retain(|&test| !terms.column(test).contains(&terms.trap));
            tests.truncate(truths.len() + MOST_TESTS_IN_A_FIELD);
        }
        let tests =
            Vec::from_iter(tests.into_iter().map(|test| terms.feature("holds".into(), test)));
        let connectives = [Operator::Opposite, Operator::Either, Operator::Both];
        let truth_bank = terms.enumerate(&tests, &connectives, &sample(&all, SAMPLE), PLAIN_TERMS);
        Self {
            bank,
            truth_bank,
            plain_bank,
            covers,
            fields,
            truths,
            leaves,
            conditions,
            plain_conditions,
            is_bitwise,
            divides,
        }
    }
}

impl Builder<'_, '_> {
    fn constant(&mut self, text: String, number: impl Fn(&Universe) -> IBig) -> TermId {
        let positions =
            self.examples.instances.iter().map(|instance| {
                instance.universe.position(&Value::Integer(number(instance.universe)))
            });
        let positions = Vec::from_iter(positions);
        self.terms.leaf(
            Term::Constant(text),
            self.examples.column(|example, _| positions[example.instance]),
        )
    }

    /// Zero comes first. The numbers that the definitions have at every width come last.
    fn constants(&mut self, wants_width: bool) -> Vec<TermId> {
        let is_signed =
            self.examples.instances.iter().all(|instance| instance.universe.machine.signed);
        let mut all = vec![
            self.constant("0".into(), |_| IBig::ZERO),
            self.constant("1".into(), |_| IBig::ONE),
            self.constant("MIN".into(), |universe| universe.machine.min()),
            self.constant("MAX".into(), |universe| universe.machine.max()),
            self.constant(if is_signed { "-1" } else { "~0" }.into(), |_| IBig::NEG_ONE),
        ];
        all.extend(
            wants_width
                .then(|| self.constant("WIDTH".into(), |universe| universe.machine.bits.into())),
        );
        let written = Vec::from_iter(self.examples.instances.iter().map(|instance| {
            let formulas = instance.meaning.iter().flatten().chain([&instance.universe.contains]);
            let numbers = formulas.flat_map(|formula| formula.nodes.iter()).filter_map(
                |(node, _)| match node {
                    Node::Constant(Value::Integer(number))
                        if instance.universe.machine.fits(number) =>
                    {
                        Some(number.clone())
                    }
                    _ => None,
                },
            );
            Vec::from_iter(numbers)
        }));
        for number in
            written[0].iter().filter(|number| written.iter().all(|all| all.contains(number)))
        {
            all.push(self.constant(number.to_string(), |_| number.clone()));
        }
        self.terms.distinct(all)
    }

    fn truths(&mut self) -> Vec<TermId> {
        let truth = |truth: bool| {
            self.terms
                .leaf(Term::Constant(truth.to_string()), self.examples.column(|_, _| truth.into()))
        };
        [false, true].map(truth).into()
    }

    fn fields(&mut self) -> Vec<Vec<TermId>> {
        let (examples, names) = (self.examples, self.names);
        if examples.purpose() == Purpose::Abstract {
            let column = examples.column(|example, _| example.arguments[0]);
            return vec![vec![self.terms.leaf(Term::Leaf(names.parameters[0].clone()), column)]];
        }
        let argument = |(argument, parameter): (usize, &String)| {
            let field = |(at, field): (usize, &Field)| {
                let cast = field
                    .other_type
                    .as_ref()
                    .map(|_| format!("({}) ", names.ty))
                    .unwrap_or_default();
                let column = examples.column(|example, universe| {
                    universe.elements[example.arguments[argument]].fields[at]
                });
                self.terms.leaf(Term::Leaf(format!("{cast}{parameter}.{}", field.name)), column)
            };
            names.fields.iter().enumerate().map(field).collect()
        };
        names.parameters.iter().enumerate().map(argument).collect()
    }

    /// `by_bits` asks for the bits that all members have, and for those that some have.
    fn extremes(&mut self, numbers: &[Vec<TermId>], by_bits: bool) -> Extremes {
        let examples = self.examples;
        let of_argument = |(argument, fields): (usize, &Vec<TermId>)| {
            (examples.purpose() != Purpose::Abstract).then_some(())?;
            let members = |at: usize| {
                let example = &examples.all[at];
                examples.instances[example.instance].universe.elements[example.arguments[argument]]
                    .members
            };
            let filled =
                Vec::from_iter((0..examples.all.len()).filter(|&at| members(at).len() > 0));
            let leaves = [&fields[..], &self.constants].concat();
            let bank = self.terms.enumerate(
                &leaves,
                &self.operators,
                &sample(&filled, SAMPLE),
                TERMS_FOR_A_MEMBER,
            );
            let [least, greatest] =
                [false, true].map(|is_upper| {
                    let column: Vec<Code> = examples.column(|example, universe| {
                        extreme(
                            universe,
                            universe.elements[example.arguments[argument]].members,
                            by_bits,
                            is_upper,
                        )
                    });
                    let target = Target { column: &column, examples: &filled };
                    let found = Finder { terms: self.terms, bank: &bank, covers: &self.covers }
                        .matches(target, 0, usize::MAX);
                    let word = [["Least", "Most"], ["Ones", "Possible"]][usize::from(by_bits)]
                        [usize::from(is_upper)];
                    Some(self.terms.feature(
                        format!("{}{word}", self.names.parameters[argument]),
                        *found.first()?,
                    ))
                });
            Some([least?, greatest?])
        };
        // Without them, the fields are the next best guess.
        let or_fields = |(found, fields): (Option<_>, &Vec<TermId>)| {
            found.or(Some([*fields.first()?, *fields.last()?]))
        };
        Vec::from_iter(numbers.iter().enumerate().map(of_argument))
            .into_iter()
            .zip(numbers)
            .map(or_fields)
            .collect()
    }

    /// Least with least, greatest with greatest, and then the two crossed.
    fn corners(&mut self, operator: Operator, extremes: &[Option<[TermId; 2]>]) -> Vec<TermId> {
        let (Some(Some(first)), Some(Some(last))) = (extremes.first(), extremes.last()) else {
            return Vec::new();
        };
        let ends = [(0, 0), (1, 1), (0, 1), (1, 0)].into_iter().take(2 * extremes.len());
        ends.map(|(left, right)| self.terms.apply(operator, first[left], last[right])).collect()
    }

    fn named(&mut self, corners: Vec<TermId>, wants_hull: bool) -> Vec<TermId> {
        let names = ["low", "high", "lowHigh", "highLow"];
        let mut all = Vec::from_iter(
            corners
                .into_iter()
                .zip(names)
                .map(|(term, name)| self.terms.feature(name.into(), term)),
        );
        if all.len() > 2 && wants_hull {
            let hull =
                [(Operator::Min, "least"), (Operator::Max, "most")].map(|(operator, name)| {
                    let term = all[1..].iter().fold(all[0], |earlier, &corner| {
                        self.terms.apply(operator, earlier, corner)
                    });
                    self.terms.feature(name.into(), term)
                });
            all.extend(hull);
        }
        all
    }

    /// Whether a corner overflows, whether any does, and whether two do alike.
    fn overflows(&mut self, meaning: &Formula, extremes: &[Option<[TermId; 2]>]) -> Vec<TermId> {
        let mut conditions = Vec::new();
        for op in
            [Op::Add, Op::Sub, Op::Mul].into_iter().filter(|&op| meaning.uses(|used| used == op))
        {
            let corners = self.corners(Operator::Overflows(op), extremes);
            conditions.extend(&corners);
            let any =
                corners.iter().copied().reduce(|a, b| self.terms.apply(Operator::Either, a, b));
            conditions.extend(any);
            conditions.extend(
                corners
                    .chunks(2)
                    .map(|pair| self.terms.apply(Operator::Primitive(Op::Eq), pair[0], pair[1])),
            );
        }
        conditions
    }
}

/// Its position among the values.
fn extreme(universe: &Universe, members: ValueSet, by_bits: bool, is_upper: bool) -> usize {
    // A position is the value's bits, but for the sign.
    let sign = if by_bits && universe.machine.signed { universe.values.len() / 2 } else { 0 };
    let combine = |a: usize, b: usize| match (by_bits, is_upper) {
        (true, true) => a | b,
        (true, false) => a & b,
        (false, true) => a.max(b),
        (false, false) => a.min(b),
    };
    members.iter().map(|position| position ^ sign).reduce(combine).unwrap_or(0) ^ sign
}

fn comparisons(terms: &mut Terms, leaves: &[TermId]) -> Vec<TermId> {
    let mut conditions = Vec::new();
    for (position, &right) in leaves.iter().enumerate() {
        for &left in &leaves[..position] {
            let (left, right) =
                if let Term::Constant(_) = terms.all[left] { (right, left) } else { (left, right) };
            conditions.extend(
                [Op::Eq, Op::Lt, Op::Gt]
                    .map(|op| terms.apply(Operator::Primitive(op), left, right)),
            );
        }
    }
    conditions
}

fn bit_tests(terms: &mut Terms, operands: &[TermId], zero: TermId) -> Vec<TermId> {
    let mut apply = |op, a, b| terms.apply(Operator::Primitive(op), a, b);
    let flipped = Vec::from_iter(operands.iter().map(|&operand| apply(Op::Not, operand, operand)));
    let pairs = operands
        .iter()
        .flat_map(|left| operands.iter().chain(&flipped).map(move |right| (*left, *right)));
    let shared = Vec::from_iter(pairs.map(|(left, right)| apply(Op::And, left, right)));
    shared.into_iter().map(|bits| apply(Op::Eq, bits, zero)).collect()
}
