//! Where the choices within a transaction come from.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub value: i64,
    /// Whether the value is the position of a thread, which differs from state to state.
    pub is_thread: bool,
    index: u32,
    count: u32,
}

impl Choice {
    pub fn has_others(&self) -> bool {
        self.count > 1
    }
}

#[derive(Default)]
enum Source {
    /// One after another, as on an odometer.
    #[default]
    Every,
    Random(fastrand::Rng),
    Given(Vec<i64>),
}

#[derive(Default)]
pub(crate) struct Choices {
    source: Source,
    trail: Vec<Choice>,
    next: usize,
}

impl Choices {
    pub fn random(seed: u64) -> Self {
        Self { source: Source::Random(fastrand::Rng::with_seed(seed)), ..Self::default() }
    }

    /// Where a value is lacking or not on offer, the first that is on offer stands in for it.
    pub fn given(values: Vec<i64>) -> Self {
        Self { source: Source::Given(values), ..Self::default() }
    }

    pub fn made(&self) -> &[Choice] {
        &self.trail[..self.next]
    }

    pub fn next_given(&self) -> Option<i64> {
        match &self.source {
            Source::Given(values) => values.get(self.next).copied(),
            Source::Every | Source::Random(_) => None,
        }
    }

    pub fn clear(&mut self) {
        self.trail.clear();
        self.next = 0;
    }

    /// Takes back all but the first choices.
    pub fn go_back_to(&mut self, made: usize) {
        self.next = made;
    }

    /// Moves on to the next way of choosing, if there is one.
    pub fn next_alternative(&mut self) -> bool {
        self.trail.truncate(std::mem::take(&mut self.next));
        while let Some(last) = self.trail.last_mut() {
            last.index += 1;
            if last.index < last.count {
                return true;
            }
            self.trail.pop();
        }
        false
    }

    /// One of `count` options, or else any given value that `is_allowed`.
    pub(super) fn make(
        &mut self,
        count: u32,
        option: impl Fn(u32) -> i64,
        is_allowed: impl Fn(i64) -> bool,
        is_thread: bool,
    ) -> i64 {
        let index = match &mut self.source {
            Source::Every => self.trail.get(self.next).map_or(0, |earlier| earlier.index),
            Source::Random(rng) => rng.u32(..count),
            Source::Given(_) => 0,
        };
        let given = self.next_given().filter(|&value| is_allowed(value));
        let choice =
            Choice { value: given.unwrap_or_else(|| option(index)), is_thread, index, count };
        match self.trail.get_mut(self.next) {
            Some(earlier) => *earlier = choice,
            None => self.trail.push(choice),
        }
        self.next += 1;
        choice.value
    }
}
