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
    /// Stronger formulas that would make it hold for a poor reason, each with that reason.
    pub vacuities: Vec<(String, Formula)>,
}

impl Temporal {
    pub fn formulas(&mut self) -> impl Iterator<Item = &mut Formula> {
        let vacuities = self.vacuities.iter_mut().map(|own| &mut own.1);
        [&mut self.formula, &mut self.from].into_iter().chain(vacuities)
    }

    /// Numbers its atoms from zero, and gives the number that each had.
    pub fn compact(&mut self) -> Vec<u32> {
        let mut atoms = indexmap::IndexSet::new();
        for formula in self.formulas() {
            formula.rename(&mut |atom| atoms.insert_full(atom).0 as u32);
        }
        atoms.into_iter().collect()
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
            (Connective::And, Self::Constant(true), own)
            | (Connective::And, own, Self::Constant(true))
            | (Connective::Or, Self::Constant(false), own)
            | (Connective::Or, own, Self::Constant(false)) => own,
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
        *self == Self::Atom(atom) || self.parts().iter().any(|own| own.mentions(atom))
    }

    pub fn rename(&mut self, renamed: &mut impl FnMut(u32) -> u32) {
        match self {
            Self::Constant(_) => {}
            Self::Atom(atom) => *atom = renamed(*atom),
            Self::Not(inner) => inner.rename(renamed),
            Self::Binary(_, both) => both.iter_mut().for_each(|own| own.rename(renamed)),
        }
    }

    /// On the run that has these letters, and then those from `back` on again and again.
    pub fn holds_on(&self, letters: &[Letter], back: usize) -> bool {
        self.truths(letters, back)[0]
    }

    /// At each position of such a run.
    fn truths(&self, letters: &[Letter], back: usize) -> Vec<bool> {
        let (connective, [mut left, right]) = match self {
            Self::Constant(value) => return vec![*value; letters.len()],
            Self::Atom(atom) => return letters.iter().map(|own| own >> atom & 1 != 0).collect(),
            Self::Not(inner) => {
                return inner.truths(letters, back).iter().map(|own| !own).collect();
            }
            Self::Binary(connective, both) => {
                (*connective, both.each_ref().map(|own| own.truths(letters, back)))
            }
        };
        let step = |left: bool, right: bool, later: bool| match connective {
            Connective::And => left && right,
            Connective::Or => left || right,
            Connective::Iff => left == right,
            Connective::Until | Connective::Unless => right || left && later,
            Connective::Release => right && (left || later),
        };
        // Once round the loop settles the truth at its beginning.
        let round = (back..letters.len()).rev();
        let mut later = round
            .fold(connective != Connective::Until, |later, at| step(left[at], right[at], later));
        for at in (0..letters.len()).rev() {
            later = step(left[at], right[at], later);
            left[at] = later;
        }
        left
    }
}
