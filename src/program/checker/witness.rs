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
        let stretches = Self::join(stem.iter().copied().flatten(), &mut owed);
        Self { stretches, cycle: Self::join(cycle, &mut owed) }
    }

    /// A run that ends just before it meets a gap, perhaps within an atomic call.
    pub(super) fn run_to_gap(start: &Start, moves: &[Move]) -> Self {
        let mut run = Self::new(&[std::slice::from_ref(&start.prefix), moves], &[]);
        // One more step, so that the thread goes on into the gap.
        let last = moves.last().map(|last| Stretch {
            thread: last.thread,
            steps: 1,
            choices: last.values(),
        });
        run.stretches.extend(last);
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
    fn join<'m>(moves: impl IntoIterator<Item = &'m Move>, owed: &mut Vec<u64>) -> Vec<Stretch> {
        let mut stretches = Vec::<Stretch>::new();
        for step in moves {
            owed.resize(owed.len().max(step.thread + 1), 0);
            if step.steps == step.unfinished {
                owed[step.thread] += step.steps;
                continue;
            }
            let steps = std::mem::replace(&mut owed[step.thread], step.unfinished) + step.steps
                - step.unfinished;
            match stretches.last_mut().filter(|last| last.thread == step.thread) {
                Some(last) => {
                    last.steps += steps;
                    last.choices.extend(step.values());
                }
                None => {
                    stretches.push(Stretch { thread: step.thread, steps, choices: step.values() })
                }
            }
        }
        stretches
    }
}
