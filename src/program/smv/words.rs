//! Writes terms as SMV's expressions on signed words, whose arithmetic is Java's.

use rustc_hash::FxHashMap;

use crate::program::bir::{Binary, Kind, Scalar, Test};
use crate::program::flow::Interval;
use crate::program::symbolic::{Halt, Node, Operator, Sort, Term, Terms};

pub(super) const FLOATS: &str = "a float that varies";
/// A longer text gets a name, which keeps the model linear in the number of terms.
const LONGEST_INLINE: usize = 80;

pub(super) struct Words<'t> {
    terms: &'t Terms,
    texts: FxHashMap<Term, String>,
    ranges: FxHashMap<Term, Interval>,
    pub definitions: Vec<(String, String)>,
}

pub(super) fn zero(bits: u32) -> String {
    format!("0sd{bits}_0")
}

/// A word of some bits, as one of a whole kind.
fn widened(word: &str, bits: u32, kind: Kind) -> String {
    if bits == kind.bits() {
        word.to_owned()
    } else {
        format!("extend({word}, {})", kind.bits() - bits)
    }
}

/// The reverse, for a number that fits.
pub(super) fn narrowed(word: &str, kind: Kind, bits: u32) -> String {
    if bits == kind.bits() { word.to_owned() } else { format!("resize({word}, {bits})") }
}

fn literal(kind: Kind, number: i128) -> String {
    match number {
        0.. => format!("0sd{}_{number}", kind.bits()),
        _ => format!("0sh{}_{:x}", kind.bits(), number + (1 << kind.bits())),
    }
}

impl<'t> Words<'t> {
    pub fn new(terms: &'t Terms, ranges: FxHashMap<Term, Interval>) -> Self {
        let (texts, definitions) = Default::default();
        Self { terms, texts, ranges, definitions }
    }

    /// How many a variable needs, with its sign.
    pub fn bits(&self, variable: Term) -> u32 {
        let needed =
            |number: i128| 129 - (if number < 0 { !number } else { number }).leading_zeros();
        let fitting = self
            .ranges
            .get(&variable)
            .map(|range| needed(range.low).max(needed(range.high)).max(2));
        fitting.unwrap_or(self.terms.kind(variable).bits())
    }

    /// Says which word of the model a variable is in.
    pub fn name(&mut self, variable: Term, word: &str, bits: u32) {
        let text = widened(word, bits, self.terms.kind(variable));
        self.texts.insert(variable, text);
    }

    pub fn text(&mut self, root: Term) -> Result<String, Halt> {
        for term in self.terms.parts(&[root], |term| self.texts.contains_key(&term)) {
            let mut text = self.encode(term).ok_or(Halt::TooLarge(FLOATS))?;
            if text.len() > LONGEST_INLINE {
                let name = format!("t{}", self.definitions.len());
                self.definitions.push((name.clone(), std::mem::replace(&mut text, name)));
            }
            self.texts.insert(term, text);
        }
        Ok(self.texts[&root].clone())
    }

    /// `None` for a float.
    fn encode(&mut self, term: Term) -> Option<String> {
        let (Node { operator, operands, sort }, kind) = (&self.terms[term], self.terms.kind(term));
        kind.is_integer().then_some(())?;
        let parts = Vec::from_iter(operands.iter().map(|operand| &*self.texts[operand]));
        let joined = |operator: &str| format!("({})", parts.join(&format!(" {operator} ")));
        Some(match *operator {
            Operator::Constant(_) if *sort == Sort::Truth => {
                (term == Term::TRUE).to_string().to_uppercase()
            }
            Operator::Constant(_) => literal(kind, self.terms.as_integer(term)?),
            Operator::Not => format!("(!{})", parts[0]),
            Operator::And => joined("&"),
            Operator::Or => joined("|"),
            Operator::If => format!("({} ? {} : {})", parts[0], parts[1], parts[2]),
            Operator::Test(Test::Eq) => joined("="),
            Operator::Test(test) => joined(test.word()),
            Operator::Binary(op, _) => binary(op, self.terms.kind(operands[0]), parts[0], parts[1]),
            Operator::Convert(to, _) => convert(self.terms.kind(operands[0]), to, parts[0]),
            Operator::Variable(_)
            | Operator::Negate
            | Operator::Bits
            | Operator::Select
            | Operator::Store => return None,
        })
    }
}

fn binary(op: Binary, kind: Kind, left: &str, right: &str) -> String {
    let [less, zero, one] = [-1, 0, 1].map(|number| literal(Kind::Int, number));
    let distance = format!("{right}[{}:0]", kind.bits().ilog2() - 1);
    // NuSMV refuses a division that could be by zero, even on a path that is never taken.
    let divisor = format!("({right} = {} ? {} : {right})", literal(kind, 0), literal(kind, 1));
    match op {
        Binary::Div => format!("({left} / {divisor})"),
        Binary::Rem => format!("({left} mod {divisor})"),
        Binary::Xor => format!("({left} xor {right})"),
        Binary::Shl | Binary::Shr => format!("({left} {} {distance})", op.word()),
        Binary::Ushr => format!("signed(unsigned({left}) >> {distance})"),
        Binary::CompareLow | Binary::CompareHigh => {
            format!("({left} < {right} ? {less} : {left} = {right} ? {zero} : {one})")
        }
        _ => format!("({left} {} {right})", op.word()),
    }
}

fn convert(from: Kind, to: Scalar, operand: &str) -> String {
    match to {
        Scalar::Long if from == Kind::Int => format!("extend({operand}, 32)"),
        Scalar::Long => operand.to_owned(),
        Scalar::Byte => format!("extend(signed({operand}[7:0]), 24)"),
        Scalar::Short => format!("extend(signed({operand}[15:0]), 16)"),
        Scalar::Char => format!("signed(extend({operand}[15:0], 16))"),
        _ => format!("signed({operand}[31:0])"),
    }
}
