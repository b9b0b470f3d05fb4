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

    fn evaluate(&self, value: &impl Fn(usize) -> i64) -> i64 {
        let terms = self.terms.iter().map(|&(variable, factor)| factor * value(variable));
        self.constant + terms.sum::<i64>()
    }

    fn minus(mut self, other: &Self) -> Self {
        self.terms.extend(other.terms.iter().map(|&(variable, factor)| (variable, -factor)));
        Self { constant: self.constant - other.constant, ..self }
    }

    pub fn at_least(self, other: Self) -> Fact {
        Fact::Natural(self.minus(&other))
    }

    pub fn equals(self, other: Self) -> Fact {
        Fact::Zero(self.minus(&other))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    /// The sum is not negative.
    Natural(Sum),
    Zero(Sum),
    Not(Box<Fact>),
    All(Vec<Fact>),
    Any(Vec<Fact>),
}

impl Fact {
    pub fn holds(&self, value: &impl Fn(usize) -> i64) -> bool {
        match self {
            Self::Natural(sum) => sum.evaluate(value) >= 0,
            Self::Zero(sum) => sum.evaluate(value) == 0,
            Self::Not(fact) => !fact.holds(value),
            Self::All(facts) => facts.iter().all(|fact| fact.holds(value)),
            Self::Any(facts) => facts.iter().any(|fact| fact.holds(value)),
        }
    }

    /// That it holds once `change` is added to each variable.
    pub fn shifted(&self, change: &impl Fn(usize) -> i64) -> Self {
        let sum = |sum: &Sum| Sum { terms: sum.terms.clone(), constant: sum.evaluate(change) };
        let each = |facts: &[Self]| facts.iter().map(|fact| fact.shifted(change)).collect();
        match self {
            Self::Natural(left) => Self::Natural(sum(left)),
            Self::Zero(left) => Self::Zero(sum(left)),
            Self::Not(fact) => Self::Not(Box::new(fact.shifted(change))),
            Self::All(facts) => Self::All(each(facts)),
            Self::Any(facts) => Self::Any(each(facts)),
        }
    }

    pub fn variables(&self) -> Vec<usize> {
        match self {
            Self::Natural(sum) | Self::Zero(sum) => {
                sum.terms.iter().map(|&(variable, _)| variable).collect()
            }
            Self::Not(fact) => fact.variables(),
            Self::All(facts) | Self::Any(facts) => facts.iter().flat_map(Self::variables).collect(),
        }
    }
}
