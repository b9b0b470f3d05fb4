//! Asks the graph about the temporal property while the search goes on.

use super::breadth_first::{Ending, Going, Search};
use super::explorer::{Event, Explorer};
use super::paths::Numbering;
use super::results::Finding;
use crate::program::checker::temporal::{Answer, Fate, Hop, Product, Run};
use crate::program::checker::{Move, Obstacle, Property, Root};
use crate::property::Automaton;

impl Search<'_, '_> {
    /// With the size of the product.
    fn ask(&self, automaton: &Automaton) -> Result<(Answer, usize), Obstacle> {
        let taken = self.store.bytes() + self.visited.bytes() + self.graph.bytes() / 2;
        let left = self.program.options.limits.bytes().saturating_sub(taken);
        let mut product =
            Product::new(&self.graph, automaton, &self.store, self.results.control, left);
        Ok((product.decide()?, product.size()))
    }

    /// Ends the search if the states so far decide the property.
    pub(super) fn judge_graph(&mut self) -> Going {
        let Some(observer) = &self.program.observer else { return Going::Continue(()) };
        let answer = match self.ask(&observer.automaton) {
            Err(obstacle) => return self.stop(obstacle),
            Ok((Answer::Open, _)) => return Going::Continue(()),
            Ok((answer, size)) => {
                self.product_states = size;
                answer
            }
        };
        let waits_for_time = |hop: &Hop| {
            let timing = self.spins.timings[hop.state as usize];
            timing.reads_clock || timing.loads_stale
        };
        let depends_on_time = match &answer {
            Answer::Violated(Run { fate: Fate::Repeats(cycle), .. }) => {
                cycle.iter().any(waits_for_time)
            }
            Answer::Violated(_) => false,
            _ => !self.find_spins().is_empty(),
        };
        if depends_on_time {
            self.results.note_reason(super::spins::spinning_reason());
            return Going::Break(Ending::Cut);
        }
        if let Answer::Violated(run) = answer {
            let finding = self.temporal_finding(run)?;
            self.results.record(finding);
            return Going::Break(Ending::Cut);
        }
        let (temporal, atoms) = (observer.temporal, self.program.model.predicates.len());
        let holds = |vacuity: &&crate::property::Vacuity| {
            let automaton = Automaton::of_violations(&vacuity.formula, &temporal.from, atoms);
            automaton.is_some_and(|stronger| matches!(self.ask(&stronger), Ok((Answer::Holds, _))))
        };
        self.results.vacuity =
            temporal.vacuities.iter().find(holds).map(|vacuity| vacuity.reason.clone());
        Going::Break(Ending::Complete)
    }

    fn temporal_finding(&mut self, run: Run) -> Going<Finding> {
        let (property, mut numbering) = (Property::Temporal(0), Numbering::new());
        let mut moves = self.follow(&run.stem, &mut numbering)?;
        match run.fate {
            Fate::NeverBegins => return self.stop(Obstacle::NeverBegins),
            Fate::Repeats(cycle) => return self.lasso(property, moves, &cycle, numbering),
            Fate::Doomed => {}
            Fate::Ends => {
                let ending = |_: &Explorer, event| {
                    if let Event::End(moves) = event { Some(moves) } else { None }
                };
                let root = self.visited.roots()[run.last as usize];
                let last = self.expand(root, ending)?.into_iter().next().unwrap_or_default();
                moves.extend(numbering.last_moves(last, self.program));
            }
        }
        Going::Continue(Finding::new(property.into(), moves, &self.explorers[0].machine))
    }

    /// The run that goes round a cycle for ever, after a stem that has left this numbering.
    pub(super) fn lasso(
        &mut self,
        property: Property,
        stem: Vec<Move>,
        cycle: &[Hop],
        mut numbering: Numbering,
    ) -> Going<Finding> {
        let root = self.visited.roots()[cycle[0].state as usize];
        let mut approaches = numbering.last_moves(self.ways_to_wait(root), self.program);
        let laps = [self.follow(cycle, &mut numbering)?, self.follow(cycle, &mut numbering)?];
        approaches
            .retain(|approach| laps.iter().flatten().all(|lap| lap.thread != approach.thread));
        let finding = Finding::new(property.into(), stem, &self.explorers[0].machine);
        Going::Continue(Finding { approaches, laps, ..finding })
    }

    /// The steps that bring each thread to where it may be kept waiting, as fairness demands.
    fn ways_to_wait(&mut self, root: Root) -> Vec<Move> {
        let Explorer { machine, codec, .. } = &mut self.explorers[0];
        codec.load(machine, &self.store, root);
        let mut all = Vec::new();
        for thread in (0..machine.threads.len()).filter(|_| self.program.options.is_fair) {
            if machine.is_alive(thread) {
                machine.choices.clear();
                machine.run_transaction(thread);
                all.push(Move::approach(thread, machine.transaction.before_waiting.unwrap_or(0)));
                machine.undo();
            }
        }
        all
    }
}
