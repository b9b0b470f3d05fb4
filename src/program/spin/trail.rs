//! Reads what the Promela prints while Spin replays a trail.

use crate::program::checker::Cue;

/// Why a run was an error, unless it is that the claim has matched.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fault {
    /// By its position among the failures that were asked for.
    Fails(usize),
    Cycle,
    Stuck,
    Hole {
        thread: usize,
        hole: usize,
    },
    Full(Resource),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Resource {
    Stack,
    Heap { thread: usize },
    Threads,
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
                "@full" if number == 0 => (None, Some(Fault::Full(Resource::Stack))),
                "@full" if number == 1 => (None, Some(Fault::Full(Resource::Heap { thread }))),
                "@full" => (None, Some(Fault::Full(Resource::Threads))),
                _ => (None, None),
            };
            trail.fault = fault;
            if is_in_cycle { &mut trail.cycle } else { &mut trail.stem }
                .extend(cue.map(|cue| (thread, cue)));
        }
        trail
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trail_ends_at_its_first_fault() {
        let trail = Trail::read("@turn 0 3\n<<START OF CYCLE>>\n @choice 1 -2\n@full 1 1\n@end 0");
        assert!(matches!(trail.stem[..], [(0, Cue::Points(3))]));
        assert!(matches!(trail.cycle[..], [(1, Cue::Choice(-2))]));
        assert_eq!(trail.fault, Some(Fault::Full(Resource::Heap { thread: 1 })));
    }
}
