//! Notices that the states share a large heap that is not pinned, and begins again with a reserve
//! for it.

use std::sync::Arc;

use super::breadth_first::{Ending, Going, Search};
use super::explorer::Explorer;
use crate::program::checker::Reduction;
use crate::program::checker::machine::Survey;

/// A survey is made after this much work, and again whenever the work has doubled.
pub(super) const WORK_BEFORE_A_SURVEY: u64 = 2_000_000;
/// So many states are looked at, of which at least half must be large.
const SAMPLES: usize = 16;
const MOST_RESERVES: usize = 4;

impl Search<'_, '_> {
    /// Samples the later half of the states that have been expanded.
    pub(super) fn survey(&mut self) -> Going {
        let expanded = self.next;
        let Explorer { machine, codec, .. } = &mut self.explorers[0];
        let may_reserve = self.program.options.uses(Reduction::Canonical)
            && machine.start.reserves.len() < MOST_RESERVES;
        if !may_reserve || expanded < 2 * SAMPLES {
            return Going::Continue(());
        }
        let (mut survey, mut large) = (None::<Survey>, 0);
        for sample in 0..SAMPLES {
            let state = expanded / 2 + sample * (expanded / 2 - 1) / (SAMPLES - 1);
            codec.load(machine, &self.store, self.visited.roots()[state]);
            if Survey::admits(machine) {
                large += 1;
                match &mut survey {
                    Some(survey) => survey.add(machine),
                    None => survey = Some(Survey::new(machine)),
                }
            }
        }
        match survey.filter(|_| 2 * large >= SAMPLES).and_then(|survey| survey.conclude(machine)) {
            Some(start) => {
                self.better_start = Some(Arc::new(start));
                Going::Break(Ending::Restart)
            }
            None => Going::Continue(()),
        }
    }
}
