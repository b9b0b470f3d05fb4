//! How hard a search tries. Limits are counted in steps, so answers do not depend on the clock.

use serde::Serialize;

/// The ways to settle a question. Tests switch some off, to compare the others with brute force.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Methods {
    /// Trying likely values, and all values where there are few.
    pub evaluation: bool,
    pub linear: bool,
    pub circuits: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Effort {
    pub methods: Methods,
    /// The user's multiplier of every limit.
    scale: u32,
    /// Questions that a round leaves open are asked again in the next, with higher limits.
    round: u32,
}

impl Effort {
    const ROUNDS: u32 = 3;

    pub fn new(scale: u32) -> Self {
        let methods = Methods { evaluation: true, linear: true, circuits: true };
        Self { methods, scale, round: 0 }
    }

    /// This round and the later ones.
    pub fn rounds(self) -> impl Iterator<Item = Self> {
        (self.round..Self::ROUNDS).map(move |round| Self { round, ..self })
    }

    pub fn without_sampling(self) -> Self {
        Self { methods: Methods { evaluation: false, ..self.methods }, ..self }
    }

    pub fn only_sampling(self) -> Self {
        Self { methods: Methods { evaluation: true, linear: false, circuits: false }, ..self }
    }

    pub fn is_first_round(self) -> bool {
        self.round == 0
    }

    /// Random numbers that depend only on `seed` and the round.
    pub fn rng(self, seed: usize) -> fastrand::Rng {
        fastrand::Rng::with_seed(seed as u64 * u64::from(Self::ROUNDS) + u64::from(self.round))
    }

    /// A limit that starts at `first`, and grows by `growth` each round.
    pub fn limit(self, first: u32, growth: u32) -> u32 {
        let scale = if self.is_first_round() { 1 } else { self.scale };
        first.saturating_mul(growth.pow(self.round)).saturating_mul(scale)
    }

    /// How many steps the hard questions about one operation may take together, in this round.
    pub fn budget(self) -> u64 {
        6_000_000 * u64::from(self.scale)
    }
}
