//! What has been found so far, and whether to go on.

use std::sync::Arc;

use super::shorten::shorten;
use crate::program::bir::Gap;
use crate::program::checker::{
    Bound, Control, Counterexample, Levels, Machine, Move, Obstacle, Outcome, Program, Property,
    Replayer, Report, RunMode, Start, Statistics, UnknownReason, Witness,
};

/// After the random search has found a violation, the search gets this much work to find a shorter
/// one.
const WORK_TO_SHORTEN: u64 = 10_000_000;
/// Once nothing can be proved, violations are sought for this much more work: some seconds.
const WORK_WITHOUT_PROOF: u64 = 1_000_000_000;
/// Once the model has proved too small, more of what it lacks is sought for at least this long.
const WORK_WHILE_UNLINKED: u64 = 1_000_000;
const MOST_REASONS: usize = 4;
const MOST_UNLINKED_RUNS: usize = 8;

/// A property, and for a race the class of the data.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Goal {
    pub property: Property,
    pub class: u32,
}

impl Goal {
    pub fn race(class: u32) -> Self {
        Self { property: Property::Race, class }
    }
}

impl From<Property> for Goal {
    fn from(property: Property) -> Self {
        Self { property, class: 0 }
    }
}

/// What the search no longer seeks, as workers can be told it.
pub(super) struct Settled {
    properties: Vec<Property>,
    goals: Vec<Goal>,
}

impl Settled {
    pub fn has(&self, goal: Goal) -> bool {
        self.properties.contains(&goal.property) || self.goals.contains(&goal)
    }
}

/// A run that violates a property, as transactions in some mode.
#[derive(Clone)]
pub(crate) struct Finding {
    pub goal: Goal,
    pub start: Arc<Start>,
    pub moves: Vec<Move>,
    /// The steps that bring threads to where they race or wait.
    pub approaches: Vec<Move>,
    /// Twice round the loop, if the run ends in one.
    pub laps: [Vec<Move>; 2],
    pub levels: Levels,
    pub mode: RunMode,
}

impl Finding {
    /// Of moves that this machine has made.
    pub fn new(goal: Goal, moves: Vec<Move>, machine: &Machine) -> Self {
        let (start, levels) = (Arc::clone(&machine.start), machine.levels.clone());
        let (approaches, laps) = Default::default();
        Self { goal, start, moves, approaches, laps, levels, mode: machine.mode }
    }

    /// Whether the random search has found it, so that it may be longer than it need be.
    fn is_random(&self) -> bool {
        self.mode == RunMode::EachAccess
    }

    /// A thread that has paused in an atomic call is before that call in a replay, where it may
    /// differ between the first lap and the second.
    fn witnesses(&self) -> impl Iterator<Item = Witness> {
        let (stem, [first, second]) =
            ([std::slice::from_ref(&self.start.prefix), &self.moves, &self.approaches], &self.laps);
        let later =
            (!first.is_empty()).then(|| Witness::new(&[stem[0], stem[1], stem[2], first], second));
        [Witness::new(&stem, first)].into_iter().chain(later)
    }
}

/// Shortens a finding, and replays it. `is_judged` is as for [`Replayer::confirm`].
pub(crate) fn confirm(
    program: &Program,
    found: &Finding,
    is_judged: bool,
) -> Option<Counterexample> {
    let mut machine = Machine::at(program, &found.start, found.levels.clone(), found.mode);
    machine.checks_ticks = true;
    let shorter = shorten(&mut machine, found);
    let replayer = Replayer::new(program.model, program.options, None);
    let mut witnesses = shorter.iter().chain([found]).flat_map(Finding::witnesses);
    witnesses.find_map(|witness| replayer.confirm(found.goal.property, &witness, is_judged))
}

pub(super) struct Results<'p> {
    pub program: &'p Program<'p>,
    pub control: Control<'p>,
    findings: Vec<Finding>,
    reasons: Vec<UnknownReason>,
    pub unlinked_runs: Vec<Witness>,
    pub statistics: Statistics,
    /// Of the searches from the starts before this one.
    pub earlier: Statistics,
    pub vacuity: Option<String>,
    /// Where a run has been dropped, and whether any has not.
    pub dropped: Option<UnknownReason>,
    pub has_run: bool,
    /// Why `termination` alone is undecided.
    pub may_not_end: Option<UnknownReason>,
    /// Of the search, counted roughly in steps, so that it is the same in every run.
    pub work: u64,
    most_work: u64,
    /// When the last finding and the first reason came.
    found_at: u64,
    first_reason_at: Option<u64>,
    /// When to stop, because the model has to be extracted further.
    relink_at: Option<u64>,
}

impl<'p> Results<'p> {
    pub fn new(program: &'p Program, control: Control<'p>, most_work: u64) -> Self {
        let (findings, reasons, statistics) = Default::default();
        Self {
            program,
            control,
            findings,
            reasons,
            unlinked_runs: Vec::new(),
            statistics,
            earlier: statistics,
            relink_at: None,
            vacuity: None,
            dropped: None,
            has_run: false,
            may_not_end: None,
            work: 0,
            most_work,
            found_at: 0,
            first_reason_at: None,
        }
    }

    fn findings(&self, property: Property) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.goal.property == property)
    }

    /// A race does not end the search for the others, since it may be their cause.
    pub fn is_open(&self, property: Property) -> bool {
        let options = self.program.options;
        let is_race = |finding: &Finding| finding.goal.property == Property::Race;
        options.wants(property)
            && self.findings(property).next().is_none()
            && (options.wants_all || self.findings.iter().all(is_race))
    }

    /// Whether more violations of a property are welcome. Races on other data may be, after the
    /// first.
    fn wants_more(&self, property: Property) -> bool {
        let options = self.program.options;
        if property != Property::Race {
            return self.is_open(property);
        }
        options.wants(property) && (options.wants_all || self.findings(property).next().is_none())
    }

    /// Whether a first violation of this goal would be welcome.
    pub fn lacks(&self, goal: Goal) -> bool {
        self.wants_more(goal.property) && self.findings.iter().all(|finding| finding.goal != goal)
    }

    /// Whether the search should report this, even if the random search has.
    pub fn seeks(&self, goal: Goal) -> bool {
        let is_unshortened = |finding: &Finding| finding.goal == goal && finding.is_random();
        self.lacks(goal) || self.findings.iter().any(is_unshortened)
    }

    pub fn settled(&self) -> Settled {
        let is_settled = |&property: &Property| {
            !self.wants_more(property)
                && self.findings(property).all(|finding| !finding.is_random())
        };
        let goals =
            self.findings.iter().map(|finding| finding.goal).filter(|&goal| !self.seeks(goal));
        let properties = Property::all(self.program.model).filter(is_settled).collect();
        Settled { properties, goals: goals.collect() }
    }

    pub fn has_open(&self) -> bool {
        let options = self.program.options;
        options.properties.iter().any(|&property| self.is_open(property))
            || options.wants_all && options.wants(Property::Race)
            || options.properties.is_empty() && !self.has_run
    }

    pub fn record(&mut self, finding: Finding) {
        self.findings.retain(|known| known.goal != finding.goal);
        self.findings.push(finding);
        self.found_at = self.work;
    }

    /// Whether nothing has come up that would stand in the way of a proof of what is still open.
    pub fn is_clean(&self) -> bool {
        self.reasons.is_empty() && self.program.combined_orderings().is_none() && self.has_open()
    }

    pub fn is_out_of_memory(&self) -> bool {
        self.reasons.iter().any(|reason| reason.obstacle == Obstacle::Bound(Bound::Memory))
    }

    fn knows(&self, reason: &UnknownReason) -> bool {
        let mut all = self.reasons.iter();
        all.any(|known| known.obstacle == reason.obstacle && known.text == reason.text)
    }

    /// Whether the run that has met this reason would help to extract more.
    pub fn wants_run_to(&self, reason: &UnknownReason) -> bool {
        reason.is_unlinked() && self.unlinked_runs.len() < MOST_UNLINKED_RUNS && !self.knows(reason)
    }

    pub fn note_reason(&mut self, reason: UnknownReason) {
        self.first_reason_at.get_or_insert(self.work);
        if reason.is_unlinked() {
            self.relink_at.get_or_insert(self.work + WORK_WHILE_UNLINKED.max(self.work / 4));
        }
        let alike = self.reasons.iter().filter(|known| known.obstacle == reason.obstacle);
        if (reason.is_unlinked() || alike.count() < MOST_REASONS) && !self.knows(&reason) {
            self.reasons.push(reason);
        }
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        if !self.findings.is_empty() && !self.has_open() {
            let is_shortest = self.findings.iter().all(|finding| !finding.is_random());
            return is_shortest || self.work > self.found_at + WORK_TO_SHORTEN;
        }
        self.work > self.most_work
            || self.has_run && self.program.options.properties.is_empty()
            || self.first_reason_at.is_some_and(|then| self.work > then + WORK_WITHOUT_PROOF)
            || self.relink_at.is_some_and(|then| self.work > then)
            || self.reasons.iter().any(|reason| reason.obstacle == Obstacle::Gap(Gap::Missing))
    }

    /// `is_complete` says that the search has been through every state that it could reach.
    pub fn finish(mut self, is_complete: bool) -> (Report, u64) {
        let is_empty = is_complete && !self.has_run && self.reasons.is_empty();
        self.reasons.extend(self.dropped.take().filter(|_| is_empty));
        self.reasons.extend(self.program.combined_orderings().filter(|_| is_complete));
        let (program, mut reasons) = (self.program, self.reasons.clone());
        let mut unlinked_runs = self.unlinked_runs.clone();
        reasons.extend(self.may_not_end.clone().filter(|_| self.is_open(Property::Termination)));
        if !self.has_open() {
            reasons.clear();
        }
        let is_proved = |property| {
            let is_in_doubt = property == Property::Termination && self.may_not_end.is_some();
            is_complete && self.reasons.is_empty() && self.is_open(property) && !is_in_doubt
        };
        let mut confirmed = |found: &Finding| {
            let counterexample = confirm(program, found, true);
            if counterexample.is_none() {
                reasons.push(Obstacle::Unconfirmed.into());
                // A replay runs pure calls that the search has left out, which may be unlinked.
                unlinked_runs.extend(found.witnesses().next());
            }
            counterexample
        };
        let mut outcome = |property| {
            let mut findings = Vec::from_iter(self.findings(property));
            findings.sort_by_key(|finding| finding.goal.class);
            let mut all = findings.into_iter().filter_map(&mut confirmed);
            match all.next() {
                Some(first) => {
                    Outcome::Violated(Box::new(Counterexample { others: all.collect(), ..first }))
                }
                None if is_proved(property) => Outcome::Holds,
                None => Outcome::Unknown,
            }
        };
        let properties = program.options.properties.iter();
        let outcomes = properties.map(|&property| (property, outcome(property))).collect();
        let (statistics, assumptions) = (self.statistics, program.assumptions());
        let (vacuity, warnings) = (self.vacuity, program.warnings());
        let report =
            Report { outcomes, reasons, unlinked_runs, statistics, vacuity, assumptions, warnings };
        (report, self.work)
    }
}
