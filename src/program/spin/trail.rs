//! Reads what the Promela prints while Spin replays a trail.

use crate::program::checker::Cue;

/// Why a run was an error, unless it is that the claim has matched.
#[derive(Clone, Copy)]
pub(super) enum Fault {
    /// By its position among the failures that were asked for.
    Fails(usize),
    Cycle,
    Stuck,
    Hole {
        thread: usize,
        hole: usize,
    },
    /// The stack, the heap or the threads, by those numbers.
    Full {
        thread: usize,
        what: usize,
    },
}

#[derive(Default)]
pub(super) struct Trail {
    pub stem: Vec<(usize, Cue)>,
    pub cycle: Vec<(usize, Cue)>,
    pub fault: Option<Fault>,
}

impl Trail {
    pub fn read(printed: &str) -> Self {
        let (mut trail, mut is_in_cycle) = (Self::default(), false);
        for line in printed.lines().map(str::trim) {
            is_in_cycle |= line.contains("START OF CYCLE");
            let mut words = line.split(' ');
            let (word, thread) = (words.next(), words.next().and_then(|word| word.parse().ok()));
            let (Some(word), Some(thread), None) = (word, thread, trail.fault) else { continue };
            let value: i64 = words.next().and_then(|word| word.parse().ok()).unwrap_or(0);
            let number = value as usize;
            let (cue, fault) = match word {
                "@turn" => (Some(Cue::Points(number)), None),
                "@near" => (Some(Cue::Near), None),
                "@choice" => (Some(Cue::Choice(value)), None),
                "@end" => (Some(Cue::End), None),
                "@fail" => (Some(Cue::Failure), Some(Fault::Fails(number))),
                "@cycle" => (None, Some(Fault::Cycle)),
                "@stuck" => (None, Some(Fault::Stuck)),
                "@hole" => (None, Some(Fault::Hole { thread, hole: number })),
                "@full" => (None, Some(Fault::Full { thread, what: number })),
                _ => (None, None),
            };
            trail.fault = fault;
            if is_in_cycle { &mut trail.cycle } else { &mut trail.stem }
                .extend(cue.map(|cue| (thread, cue)));
        }
        trail
    }
}
