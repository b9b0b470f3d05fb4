//! A run, told so that it can be replayed without any reduction.

use smallvec::SmallVec;

use super::machine::{Choice, Machine, Start};

/// Threads are numbered in the order in which they start, from zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Witness {
    pub stretches: Vec<Stretch>,
    /// What follows them again and again.
    pub cycle: Vec<Stretch>,
}

/// Some commands of one thread, which begin and end outside atomic calls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stretch {
    pub thread: usize,
    pub steps: u64,
    pub choices: Vec<i64>,
}

/// A transaction, or the first steps of one.
#[derive(Clone, Default)]
pub(crate) struct Move {
    pub thread: usize,
    pub steps: u64,
    /// How many of the steps belong to an atomic call that has not returned.
    pub unfinished: u64,
    pub choices: SmallVec<[Choice; 1]>,
}

impl Move {
    /// The transaction that the machine has just run.
    pub fn last(machine: &Machine, thread: usize) -> Self {
        let (steps, unfinished) = (machine.transaction.steps, machine.transaction.unfinished);
        Self { thread, steps, unfinished, choices: machine.choices.made().into() }
    }

    pub fn approach(thread: usize, steps: u64) -> Self {
        Self { thread, steps, ..Self::default() }
    }

    pub fn values(&self) -> Vec<i64> {
        self.choices.iter().map(|choice| choice.value).collect()
    }

    pub fn stretch(&self) -> Stretch {
        Stretch { thread: self.thread, steps: self.steps, choices: self.values() }
    }

    pub fn renumbered(mut self, numbers: &[usize]) -> Self {
        self.thread = numbers[self.thread];
        for choice in self.choices.iter_mut().filter(|choice| choice.is_thread) {
            choice.value = numbers[choice.value as usize] as i64;
        }
        self
    }
}

impl Witness {
    pub(super) fn new(stem: &[&[Move]], cycle: &[Move]) -> Self {
        let mut owed = Vec::new();
        let stretches = Self::stretches(stem.iter().copied().flatten(), &mut owed);
        Self { stretches, cycle: Self::stretches(cycle.iter(), &mut owed) }
    }

    /// A run that ends just before it meets a gap, perhaps within an atomic call.
    pub(super) fn run_to_gap(start: &Start, moves: &[Move]) -> Self {
        let mut run = Self::new(&[std::slice::from_ref(&start.prefix), moves], &[]);
        // One more step, so that the thread goes on into the gap.
        run.stretches.extend(moves.last().map(|last| Stretch { steps: 1, ..last.stretch() }));
        run
    }

    /// Its first steps alone.
    pub(super) fn beginning(&self, mut steps: u64) -> Self {
        let part = |stretch: &Stretch| {
            let taken = stretch.steps.min(steps);
            steps -= taken;
            (taken > 0).then(|| Stretch { steps: taken, ..stretch.clone() })
        };
        Self { stretches: self.stretches.iter().filter_map(part).collect(), cycle: Vec::new() }
    }

    /// A transaction may pause in an atomic call that has had no effect yet. Those steps wait for
    /// the rest.
    fn stretches<'m>(moves: impl Iterator<Item = &'m Move>, owed: &mut Vec<u64>) -> Vec<Stretch> {
        Stretch::joined(moves.filter_map(|step| {
            owed.resize(owed.len().max(step.thread + 1), 0);
            let owed = &mut owed[step.thread];
            *owed += step.steps;
            (step.steps != step.unfinished).then(|| {
                let steps = std::mem::replace(owed, step.unfinished) - step.unfinished;
                Stretch { steps, ..step.stretch() }
            })
        }))
    }
}

impl Stretch {
    /// Makes one of each thread's stretches that follow one another.
    pub fn joined(stretches: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut joined = Vec::<Self>::new();
        for stretch in stretches {
            match joined.last_mut().filter(|last| last.thread == stretch.thread) {
                Some(last) => {
                    last.steps += stretch.steps;
                    last.choices.extend(stretch.choices);
                }
                None => joined.push(stretch),
            }
        }
        joined
    }
}
