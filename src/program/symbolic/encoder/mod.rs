//! Writes terms in SMT-LIB, with Java's arithmetic: over the integers, or over bit-vectors.
//!
//! Over the integers a result wraps round explicitly, and one that is not linear may be anything.
//! An array is never a value: each read goes back through the stores, to a variable for one cell.

mod bits;
mod products;

use std::fmt::Write;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::term::{Node, Operator, Overflow, Sort, Term, Terms, signed};
use crate::program::bir::{Binary, Kind, Scalar, Test};
use crate::program::flow::Interval;

/// A longer text gets a name, which keeps the script linear in the number of terms.
const LONGEST_INLINE: usize = 24;
/// Each is compared with every other.
const MOST_MONOMIALS: usize = 12;
/// How many of the lowest bits of `&`, `|` and `^` are exact.
const EXACT_BITS: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Theory {
    Integers,
    Bits,
}

pub(crate) struct Encoder<'t> {
    terms: &'t Terms,
    theory: Theory,
    texts: FxHashMap<Term, String>,
    /// By an array and the text of an index.
    elements: FxHashMap<(Term, String), String>,
    /// For each array that is a variable, the indices at which it is read, each with its variable.
    cells: IndexMap<Term, IndexMap<String, String>>,
    /// The results that are not linear, which are equal where their operands are the same terms.
    unknowns: FxHashMap<(Binary, Term, Term), String>,
    monomials: IndexMap<(Term, Term), String>,
    definitions: Vec<(String, String)>,
    /// Each with its sort.
    pub variables: Vec<(String, String)>,
    /// True of the variables whatever the terms' values are.
    facts: Vec<String>,
}

fn numeral(number: i128) -> String {
    if number < 0 { format!("(- {})", -number) } else { number.to_string() }
}

impl<'t> Encoder<'t> {
    pub fn new(terms: &'t Terms, theory: Theory) -> Self {
        let (texts, elements, cells, unknowns, monomials, definitions, variables, facts) =
            Default::default();
        Self {
            terms,
            theory,
            texts,
            elements,
            cells,
            unknowns,
            monomials,
            definitions,
            variables,
            facts,
        }
    }

    /// Of a truth or a number.
    pub fn text(&mut self, root: Term) -> String {
        for term in self.terms.parts(&[root], |term| self.texts.contains_key(&term)) {
            let text = self.encode(term);
            let text = self.named(text);
            self.texts.insert(term, text);
        }
        self.texts[&root].clone()
    }

    /// An element of an array.
    pub fn element(&mut self, array: Term, index: &str) -> String {
        self.text(array);
        self.read(array, index)
    }

    /// Every index at which an array that is a variable has been read.
    pub fn indices(&self) -> IndexSet<String> {
        self.cells.values().flat_map(|cells| cells.keys().cloned()).collect()
    }

    /// A new variable. One of a kind has only that kind's values.
    pub fn variable(&mut self, prefix: &str, kind: Option<Kind>) -> String {
        let name = format!("{prefix}{}", self.variables.len());
        let sort = match (self.theory, kind) {
            (Theory::Bits, Some(kind)) => format!("(_ BitVec {})", kind.bits()),
            _ => "Int".to_owned(),
        };
        if let (Theory::Integers, Some(kind)) = (self.theory, kind.filter(|kind| kind.is_integer()))
        {
            let Interval { low, high } = Interval::of_kind(kind);
            self.facts
                .extend([format!("(<= {} {name})", numeral(low)), format!("(<= {name} {high})")]);
        }
        self.variables.push((name.clone(), sort));
        name
    }

    /// What is known of the variables.
    pub fn facts(&self) -> Vec<String> {
        let mut facts = self.facts.clone();
        for cells in self.cells.values() {
            for (position, (index, cell)) in cells.iter().enumerate() {
                let earlier = cells.iter().take(position);
                facts
                    .extend(earlier.map(|(other, same)| {
                        format!("(=> (= {index} {other}) (= {cell} {same}))")
                    }));
            }
        }
        facts
    }

    /// A formula within the definitions of the names that it may use.
    pub fn closed(&self, formula: &str) -> String {
        let mut text = String::new();
        self.definitions
            .iter()
            .for_each(|(name, value)| _ = write!(text, "(let (({name} {value}))\n  "));
        text + formula + &")".repeat(self.definitions.len())
    }

    /// Declares the variables, and asserts some truths.
    pub fn script(&self, truths: &[String]) -> String {
        let mut script = String::new();
        self.variables
            .iter()
            .for_each(|(name, sort)| _ = writeln!(script, "(declare-const {name} {sort})"));
        let all = format!("(and true {} {})", self.facts().join(" "), truths.join(" "));
        script + &format!("(assert {})\n", self.closed(&all))
    }

    fn named(&mut self, text: String) -> String {
        if text.len() <= LONGEST_INLINE {
            return text;
        }
        let name = format!("t{}", self.definitions.len());
        self.definitions.push((name.clone(), text));
        name
    }

    fn constant(&self, kind: Kind, bits: u64) -> String {
        match self.theory {
            Theory::Integers => numeral(signed(kind, bits).into()),
            Theory::Bits => format!("(_ bv{bits} {})", kind.bits()),
        }
    }

    fn encode(&mut self, term: Term) -> String {
        let (Node { operator, operands, sort }, kind) = (&self.terms[term], self.terms.kind(term));
        let parts = Vec::from_iter(operands.iter().map(|operand| self.texts[operand].clone()));
        let apply = |function: &str| format!("({function} {})", parts.join(" "));
        match (*operator, self.theory) {
            _ if matches!(sort, Sort::Array(_)) => String::new(),
            (Operator::Constant(_), _) if *sort == Sort::Truth => (term == Term::TRUE).to_string(),
            (Operator::Constant(bits), _) => self.constant(kind, bits),
            (Operator::Variable(_), _) => self.variable("x", Some(kind)),
            (Operator::Not, _) => apply("not"),
            (Operator::And, _) => apply("and"),
            (Operator::Or, _) => apply("or"),
            (Operator::If, _) => apply("ite"),
            (Operator::Select, _) => self.read(operands[0], &parts[1]),
            (Operator::Test(Test::Eq), _) => apply("="),
            (Operator::Test(Test::Ne), _) => format!("(not {})", apply("=")),
            (Operator::Test(test), Theory::Integers) => apply(test.word()),
            (Operator::Test(Test::Lt), Theory::Bits) => apply("bvslt"),
            (Operator::Test(_), Theory::Bits) => apply("bvsle"),
            (_, Theory::Bits) => {
                bits::encode(*operator, self.terms.kind(operands[0]), kind, &parts)
            }
            (Operator::Binary(op, overflow), _) if self.terms.is_linear(term) => {
                let exact = self.linear(
                    op,
                    &parts[0],
                    &parts[1],
                    operands[1],
                    self.terms.kind(operands[0]),
                );
                match op {
                    Binary::Add | Binary::Sub | Binary::Div => {
                        self.wrapped_once(exact, overflow, kind)
                    }
                    Binary::Mul | Binary::Shl => self.wrapped(exact, overflow, kind.scalar()),
                    _ => exact,
                }
            }
            (Operator::Binary(Binary::Mul, overflow), _)
                if kind.is_integer() && self.monomials.len() < MOST_MONOMIALS =>
            {
                let exact = self.product(operands[0], operands[1]);
                self.wrapped(exact, overflow, kind.scalar())
            }
            (Operator::Binary(op, _), _) => self.unknown(op, operands[0], operands[1], kind),
            (Operator::Convert(to, overflow), _) if self.terms.is_linear(term) => {
                self.wrapped(parts[0].clone(), overflow, to)
            }
            _ => self.variable("u", Some(kind)),
        }
    }

    /// The operands have their texts.
    fn read(&mut self, root: Term, index: &str) -> String {
        let (terms, key) = (self.terms, |array: Term| (array, index.to_owned()));
        let is_known = |term: Term| {
            !matches!(terms[term].sort, Sort::Array(_)) || self.elements.contains_key(&key(term))
        };
        for array in terms.parts(&[root], is_known) {
            let element = |inner: Term| &self.elements[&key(inner)];
            let text = match (terms[array].operator, &terms[array].operands[..]) {
                (Operator::Store, &[_, at, value]) if self.texts[&at] == index => {
                    self.texts[&value].clone()
                }
                (Operator::Store, &[earlier, at, value]) => {
                    format!(
                        "(ite (= {index} {}) {} {})",
                        self.texts[&at],
                        self.texts[&value],
                        element(earlier)
                    )
                }
                (Operator::If, &[condition, then, otherwise]) => {
                    format!(
                        "(ite {} {} {})",
                        self.texts[&condition],
                        element(then),
                        element(otherwise)
                    )
                }
                (Operator::Constant(bits), _) => self.constant(terms.kind(array), bits),
                _ => {
                    let cell = self.variable("c", Some(terms.kind(array)));
                    self.cells.entry(array).or_default().insert(index.to_owned(), cell.clone());
                    cell
                }
            };
            let text = self.named(text);
            self.elements.insert(key(array), text);
        }
        self.elements[&key(root)].clone()
    }

    /// The result before it wraps round.
    fn linear(
        &mut self,
        op: Binary,
        left: &str,
        right: &str,
        right_term: Term,
        kind: Kind,
    ) -> String {
        let constant = self.terms.as_integer(right_term).unwrap_or(1);
        let power = 1 << (constant & i128::from(kind.bits() - 1));
        match op {
            Binary::Add | Binary::Sub => format!("({} {left} {right})", op.word()),
            Binary::Mul => format!("(* {right} {left})"),
            Binary::Shl => format!("(* {power} {left})"),
            Binary::Div | Binary::Rem => {
                let Division { quotient, remainder } = self.divided(left, constant, true);
                if op == Binary::Div { quotient } else { remainder }
            }
            Binary::Shr => self.divided(left, power, false).quotient,
            Binary::Ushr if power == 1 => left.to_owned(),
            Binary::Ushr => {
                let quotient = self.divided(left, power, false).quotient;
                format!(
                    "(ite (< {left} 0) (+ {quotient} {}) {quotient})",
                    (1 << kind.bits()) / power
                )
            }
            Binary::And => self.divided(left, constant + 1, false).remainder,
            _ => format!("(ite (< {left} {right}) (- 1) (ite (= {left} {right}) 0 1))"),
        }
    }

    /// Rounds towards zero if it `truncates`, and otherwise down.
    fn divided(&mut self, dividend: &str, divisor: i128, truncates: bool) -> Division {
        let (quotient, remainder) = (self.variable("q", None), self.variable("r", None));
        let (most, least) = (divisor.abs() - 1, numeral(1 - divisor.abs()));
        let is_natural = format!("(and (<= 0 {remainder}) (<= {remainder} {most}))");
        self.facts
            .push(format!("(= {dividend} (+ (* {} {quotient}) {remainder}))", numeral(divisor)));
        self.facts.push(match truncates {
            true => format!("(ite (< {dividend} 0) (and (<= {least} {remainder}) (<= {remainder} 0)) {is_natural})"),
            false => is_natural,
        });
        Division { quotient, remainder }
    }

    /// For a result that is off by at most the size of its kind.
    fn wrapped_once(&mut self, exact: String, overflow: Overflow, kind: Kind) -> String {
        let (exact, whole) = (self.named(exact), Interval::of_kind(kind));
        let mut text = exact.clone();
        if overflow.above {
            text = format!("(ite (> {exact} {}) (- {exact} {}) {text})", whole.high, whole.size());
        }
        if overflow.below {
            text = format!(
                "(ite (< {exact} {}) (+ {exact} {}) {text})",
                numeral(whole.low),
                whole.size()
            );
        }
        text
    }

    fn wrapped(&mut self, exact: String, overflow: Overflow, scalar: Scalar) -> String {
        if overflow == Overflow::NEVER {
            return exact;
        }
        let (exact, whole) = (self.named(exact), Interval::of_scalar(scalar));
        let (low, high) = (numeral(whole.low), whole.high);
        let remainder = self.divided(&format!("(- {exact} {low})"), whole.size(), false).remainder;
        format!("(ite (and (<= {low} {exact}) (<= {exact} {high})) {exact} (+ {remainder} {low}))")
    }

    /// Some small result fits the facts whatever the operands are, so they exclude no path.
    fn unknown(&mut self, op: Binary, left: Term, right: Term, kind: Kind) -> String {
        if let Some(known) = self.unknowns.get(&(op, left, right)) {
            return known.clone();
        }
        let result = self.variable("u", Some(kind));
        let (a, b) = (&self.texts[&left], &self.texts[&right]);
        let at_most = |limit| format!("(and (<= 0 {result}) (<= {result} {limit}))");
        self.facts.extend(match op {
            _ if !self.terms.is_integer(left) => None,
            Binary::Rem => Some(format!(
                "(=> (and (<= 0 {a}) (< 0 {b})) (and {} (< {result} {b})))",
                at_most(a)
            )),
            Binary::Div => Some(format!("(=> (and (<= 0 {a}) (< 0 {b})) {})", at_most(a))),
            Binary::Shr | Binary::Ushr => Some(format!("(=> (<= 0 {a}) {})", at_most(a))),
            Binary::And => {
                Some(format!("(and (=> (<= 0 {a}) {}) (=> (<= 0 {b}) {}))", at_most(a), at_most(b)))
            }
            _ => None,
        });
        if matches!(op, Binary::And | Binary::Or | Binary::Xor) {
            let [a, b, c] =
                [a.clone(), b.clone(), result.clone()].map(|number| self.low_bits(&number));
            let connective = format!("{op:?}").to_lowercase();
            let exact = (0..EXACT_BITS as usize)
                .map(|at| format!("(= {} ({connective} {} {}))", c[at], a[at], b[at]));
            self.facts.extend(exact);
        }
        self.unknowns.insert((op, left, right), result.clone());
        result
    }

    /// Whether each is set.
    fn low_bits(&mut self, number: &str) -> Vec<String> {
        let mut rest = number.to_owned();
        let bit = |_| {
            let Division { quotient, remainder } = self.divided(&rest, 2, false);
            rest = quotient;
            format!("(= {remainder} 1)")
        };
        (0..EXACT_BITS).map(bit).collect()
    }
}

struct Division {
    quotient: String,
    remainder: String,
}
