//! Linear facts about integer variables, which are known by their numbers.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sum {
    /// Each variable with its factor. One may occur more than once.
    pub(super) terms: Vec<(usize, i64)>,
    pub(super) constant: i64,
}

impl Sum {
    pub fn constant(constant: i64) -> Self {
        Self { terms: Vec::new(), constant }
    }

    pub fn of(variables: impl IntoIterator<Item = usize>) -> Self {
        Self { terms: variables.into_iter().map(|variable| (variable, 1)).collect(), constant: 0 }
    }

    pub fn add(&mut self, variable: usize, factor: i64) {
        self.terms.push((variable, factor));
    }

    fn plus(mut self, other: &Self, times: i64) -> Self {
        self.terms.extend(other.terms.iter().map(|&(variable, factor)| (variable, factor * times)));
        Self { constant: self.constant + other.constant * times, ..self }
    }

    pub fn at_least(self, other: Self) -> Fact {
        Fact::Natural(self.plus(&other, -1))
    }

    pub fn equals(self, other: Self) -> Fact {
        Fact::Zero(self.plus(&other, -1))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Fact {
    /// The sum is not negative.
    Natural(Sum),
    Zero(Sum),
    Not(Box<Fact>),
    All(Vec<Fact>),
    Any(Vec<Fact>),
}

impl Fact {
    pub fn substitute(&self, value: &impl Fn(usize) -> Sum) -> Self {
        let sum = |sum: &Sum| {
            let start = Sum::constant(sum.constant);
            sum.terms
                .iter()
                .fold(start, |all, &(variable, factor)| all.plus(&value(variable), factor))
        };
        let each = |facts: &[Self]| facts.iter().map(|fact| fact.substitute(value)).collect();
        match self {
            Self::Natural(own) => Self::Natural(sum(own)),
            Self::Zero(own) => Self::Zero(sum(own)),
            Self::Not(fact) => Self::Not(Box::new(fact.substitute(value))),
            Self::All(facts) => Self::All(each(facts)),
            Self::Any(facts) => Self::Any(each(facts)),
        }
    }
}
