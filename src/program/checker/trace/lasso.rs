//! Shortens an endless run by loop erasure: what lies between two visits of a state is left out.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Replayer;
use crate::program::checker::stepper::fingerprint;
use crate::program::checker::{
    Choices, Machine, Options, Program, Root, RunMode, Store, Stretch, Witness,
};
use crate::property::Letter;

/// Each step stores a whole state, whose words count against this.
const MOST_WORK: usize = 50_000_000;
const WORK_OF_A_STEP: usize = 200;

/// A command or a whole atomic call, with the state before it.
#[derive(Clone)]
struct Step {
    from: Root,
    letter: Letter,
    stretch: Stretch,
}

/// With `keeps_movers`, a loop stays if it has a thread's first step, which fairness may need.
fn erase_loops(steps: &[Step], end: Root, keeps_movers: bool) -> Vec<Step> {
    let (mut kept, mut visits) = (Vec::<Step>::new(), FxHashMap::default());
    let mut movers = FxHashSet::default();
    let arrivals = steps.iter().skip(1).map(|step| step.from).chain([end]);
    for (step, arrival) in steps.iter().zip(arrivals) {
        let is_needed = keeps_movers && movers.insert(step.stretch.thread);
        if is_needed || kept.last().is_some_and(|last| last.letter != step.letter) {
            visits.clear();
        }
        if !is_needed {
            visits.insert(step.from, kept.len());
        }
        kept.push(step.clone());
        if let Some(&earlier) = visits.get(&arrival) {
            kept.drain(earlier..).for_each(|erased| _ = visits.remove(&erased.from));
        }
    }
    kept
}

fn joined<'s>(steps: impl IntoIterator<Item = &'s Step>) -> Vec<Stretch> {
    Stretch::joined(steps.into_iter().map(|step| step.stretch.clone()))
}

impl Replayer<'_> {
    /// Runs that may show the same violation, the shortest first.
    pub fn shorter_lassos(&self, witness: &Witness, options: &Options) -> Option<[Witness; 3]> {
        let options = options.stepwise();
        let (program, mut store) = (Program::new(self.model, &options), Store::new());
        let (mut machine, mut work) = (Machine::for_replay(&program), 0);
        machine.mode = RunMode::Steps(1);
        let mut unroll = |stretches: &[Stretch]| {
            let mut steps = Vec::new();
            for stretch in stretches {
                let (thread, mut left) = (stretch.thread, stretch.steps);
                machine.choices = Choices::given(stretch.choices.clone());
                let mut visits = FxHashMap::default();
                while left > 0 {
                    work += WORK_OF_A_STEP + machine.heap.size();
                    let (from, letter) = (fingerprint(&machine, &mut store)?, machine.letter());
                    let chosen = machine.choices.made().len();
                    // Without a choice, a thread that is back in a state will go round again and
                    // again.
                    let earlier = visits.insert(from, (left, chosen));
                    if let Some((then, _)) = earlier.filter(|&(_, before)| before == chosen) {
                        left %= then - left;
                        visits.clear();
                        continue;
                    }
                    let has_moved = machine.advance(thread).has_moved();
                    (has_moved && work < MOST_WORK).then_some(())?;
                    left = left.checked_sub(machine.transaction.steps)?;
                    let made = &machine.choices.made()[chosen..];
                    let choices = made.iter().map(|choice| choice.value).collect();
                    let stretch = Stretch { thread, steps: machine.transaction.steps, choices };
                    steps.push(Step { from, letter, stretch });
                }
            }
            Some(steps)
        };
        let (stem, whole) = (unroll(&witness.stretches)?, unroll(&witness.cycle)?);
        let knot = whole.first()?.from;
        let (stem, cycle) = (erase_loops(&stem, knot, false), erase_loops(&whole, knot, true));
        let positions: FxHashMap<_, _> = cycle.iter().map(|step| step.from).zip(0..).collect();
        let steady = stem.iter().rev().take_while(|step| step.letter == cycle[0].letter).count();
        let (stem_end, entry) = (stem.len() - steady..stem.len())
            .find_map(|at| Some((at, *positions.get(&stem[at].from)?)))
            .unwrap_or((stem.len(), 0));
        let (before, after) = cycle.split_at(entry);
        let rotated = joined(after.iter().chain(before));
        Some([
            Witness { stretches: joined(&stem[..stem_end]), cycle: rotated },
            Witness { stretches: joined(&stem), cycle: joined(&cycle) },
            Witness { stretches: joined(&stem), cycle: joined(&whole) },
        ])
    }
}
