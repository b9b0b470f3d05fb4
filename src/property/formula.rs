//! Linear temporal logic without "next", and its meaning on a run that ends in a loop.

/// The atoms that are true in a state, one to a bit.
pub(crate) type Letter = u16;

pub(crate) const MOST_ATOMS: usize = Letter::BITS as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Connective {
    And,
    Or,
    Iff,
    Until,
    /// Until, or else for ever.
    Unless,
    Release,
}

impl Connective {
    pub const ALL: [(Self, &str); 6] = [
        (Self::And, "and"),
        (Self::Or, "or"),
        (Self::Iff, "iff"),
        (Self::Until, "until"),
        (Self::Unless, "unless"),
        (Self::Release, "release"),
    ];
}

/// Whoever builds one from input bounds its depth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Formula {
    Constant(bool),
    Atom(u32),
    Not(Box<Self>),
    Binary(Connective, Box<[Self; 2]>),
}

/// What every run of a program must satisfy.
#[derive(Clone, Debug)]
pub(crate) struct Temporal {
    pub name: String,
    pub formula: Formula,
    /// A run is read from the first state in which this, which has no temporal operator, is true.
    pub from: Formula,
    pub vacuities: Vec<Vacuity>,
}

/// A stronger formula, which would make a property hold for a poor reason.
#[derive(Clone, Debug)]
pub(crate) struct Vacuity {
    pub reason: String,
    pub formula: Formula,
}

impl Temporal {
    pub fn formulas(&mut self) -> impl Iterator<Item = &mut Formula> {
        let vacuities = self.vacuities.iter_mut().map(|vacuity| &mut vacuity.formula);
        [&mut self.formula, &mut self.from].into_iter().chain(vacuities)
    }

    /// Numbers its atoms from zero, and gives the number that each had.
    pub fn compact(&mut self) -> Vec<u32> {
        let mut atoms = indexmap::IndexSet::new();
        for formula in self.formulas() {
            formula.rename(&mut |atom| {
                let (number, _) = atoms.insert_full(atom);
                number as u32
            });
        }
        atoms.into_iter().collect()
    }

    /// Whether some violation may only be told by a whole endless run.
    pub fn has_liveness(&self) -> bool {
        let mut compact = self.clone();
        let atoms = compact.compact().len();
        super::Automaton::of_violations(&compact.formula, &compact.from, atoms)
            .is_none_or(|automaton| automaton.has_liveness())
    }
}

impl std::ops::Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(!value),
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }
}

impl Formula {
    pub const TRUE: Self = Self::Constant(true);
    pub const FALSE: Self = Self::Constant(false);

    pub fn join(self, connective: Connective, right: Self) -> Self {
        match (connective, self, right) {
            (Connective::And, Self::Constant(true), other)
            | (Connective::And, other, Self::Constant(true))
            | (Connective::Or, Self::Constant(false), other)
            | (Connective::Or, other, Self::Constant(false)) => other,
            (_, left, right) => Self::Binary(connective, Box::new([left, right])),
        }
    }

    pub fn and(self, right: Self) -> Self {
        self.join(Connective::And, right)
    }

    pub fn or(self, right: Self) -> Self {
        self.join(Connective::Or, right)
    }

    pub fn implies(self, right: Self) -> Self {
        (!self).or(right)
    }

    pub fn until(self, right: Self) -> Self {
        self.join(Connective::Until, right)
    }

    pub fn unless(self, right: Self) -> Self {
        self.join(Connective::Unless, right)
    }

    pub fn always(self) -> Self {
        self.unless(Self::FALSE)
    }

    pub fn eventually(self) -> Self {
        Self::TRUE.until(self)
    }

    fn parts(&self) -> &[Self] {
        match self {
            Self::Constant(_) | Self::Atom(_) => &[],
            Self::Not(inner) => std::slice::from_ref(inner),
            Self::Binary(_, both) => &both[..],
        }
    }

    pub fn size(&self) -> usize {
        1 + self.parts().iter().map(Self::size).sum::<usize>()
    }

    pub fn is_temporal(&self) -> bool {
        use Connective::{Release, Unless, Until};
        matches!(self, Self::Binary(Until | Unless | Release, _))
            || self.parts().iter().any(Self::is_temporal)
    }

    pub fn mentions(&self, atom: u32) -> bool {
        *self == Self::Atom(atom) || self.parts().iter().any(|part| part.mentions(atom))
    }

    pub fn rename(&mut self, renamed: &mut impl FnMut(u32) -> u32) {
        match self {
            Self::Constant(_) => {}
            Self::Atom(atom) => *atom = renamed(*atom),
            Self::Not(inner) => inner.rename(renamed),
            Self::Binary(_, both) => both.iter_mut().for_each(|part| part.rename(renamed)),
        }
    }

    /// As a `.prop` file would have it after `ltl`, with a name for each atom.
    pub fn spelt(&self, names: &[&str]) -> String {
        let operand = |part: &Self| match part.spelt(names) {
            text if text.contains(' ') => format!("({text})"),
            text => text,
        };
        match self {
            Self::Constant(value) => value.to_string(),
            Self::Atom(atom) => names[*atom as usize].to_owned(),
            Self::Not(inner) => format!("!{}", operand(inner)),
            Self::Binary(connective, both) => {
                let symbol = match (connective, &**both) {
                    (Connective::Until, [Self::Constant(true), goal]) => {
                        return format!("<> {}", operand(goal));
                    }
                    (Connective::Unless, [state, Self::Constant(false)]) => {
                        return format!("[] {}", operand(state));
                    }
                    (Connective::And, _) => "&&",
                    (Connective::Or, _) => "||",
                    (Connective::Iff, _) => "<->",
                    (Connective::Until, _) => "U",
                    (Connective::Unless, _) => "W",
                    (Connective::Release, _) => "R",
                };
                format!("{} {symbol} {}", operand(&both[0]), operand(&both[1]))
            }
        }
    }

    /// On the run that has these letters, and then those from `back` on again and again.
    pub fn holds_on(&self, letters: &[Letter], back: usize) -> bool {
        self.value_on(&mut { letters }, letters.len(), back)
    }

    /// The same, in any logic that knows the atoms at `length` positions.
    pub fn value_on<L: Logic>(&self, logic: &mut L, length: usize, back: usize) -> L::Truth {
        self.truths(logic, length, back)[0]
    }

    /// At each position of such a run.
    pub(super) fn truths<L: Logic>(
        &self,
        logic: &mut L,
        length: usize,
        back: usize,
    ) -> Vec<L::Truth> {
        let (no, yes) = (logic.constant(false), logic.constant(true));
        let (connective, [mut left, right]) = match self {
            Self::Constant(value) => return vec![if *value { yes } else { no }; length],
            Self::Atom(atom) => return (0..length).map(|at| logic.atom(*atom, at)).collect(),
            Self::Not(inner) => {
                let all = inner.truths(logic, length, back).into_iter();
                return all.map(|truth| logic.choice(truth, no, yes)).collect();
            }
            Self::Binary(connective, both) => {
                (*connective, both.each_ref().map(|part| part.truths(logic, length, back)))
            }
        };
        let mut step = |left, right, later| {
            let (then, otherwise) = match connective {
                Connective::And => (left, no),
                Connective::Or => (yes, left),
                Connective::Iff => (left, logic.choice(left, no, yes)),
                Connective::Until | Connective::Unless => (yes, logic.choice(left, later, no)),
                Connective::Release => (logic.choice(left, yes, later), no),
            };
            logic.choice(right, then, otherwise)
        };
        // Once round the loop settles the truth at its beginning.
        let last = if connective == Connective::Until { no } else { yes };
        let mut later =
            (back..length).rev().fold(last, |later, at| step(left[at], right[at], later));
        for at in (0..length).rev() {
            later = step(left[at], right[at], later);
            left[at] = later;
        }
        left
    }
}

/// Truth values, and those of the atoms along a run.
pub(crate) trait Logic {
    type Truth: Copy;

    fn constant(&mut self, value: bool) -> Self::Truth;
    fn atom(&mut self, atom: u32, at: usize) -> Self::Truth;
    fn choice(
        &mut self,
        test: Self::Truth,
        then: Self::Truth,
        otherwise: Self::Truth,
    ) -> Self::Truth;
}

impl Logic for &[Letter] {
    type Truth = bool;

    fn constant(&mut self, value: bool) -> bool {
        value
    }

    fn atom(&mut self, atom: u32, at: usize) -> bool {
        self[at] >> atom & 1 != 0
    }

    fn choice(&mut self, test: bool, then: bool, otherwise: bool) -> bool {
        if test { then } else { otherwise }
    }
}
