//! What has been found so far, and whether to go on.

use super::shorten::shorten;
use crate::bir::Gap;
use crate::checker::machine::{Levels, Machine, Pace};
use crate::checker::program::Program;
use crate::checker::trace::Replayer;
use crate::checker::witness::Move;
use crate::checker::{
    Bound, Control, Obstacle, Outcome, Property, Report, Setback, Statistics, Witness,
};

/// After the hunt has found a violation, the search gets this much work to find a shorter one.
const WORK_TO_SHORTEN: u64 = 10_000_000;
/// Once nothing can be proved, violations are sought for this much more work: some seconds.
const WORK_IN_DOUBT: u64 = 1_000_000_000;
const MOST_SETBACKS: usize = 4;

/// A run that violates a property, as turns at some pace.
pub(super) struct Finding {
    pub property: Property,
    pub moves: Vec<Move>,
    /// The steps that bring threads to where they race or wait.
    pub approaches: Vec<Move>,
    pub levels: Levels,
    pub pace: Pace,
}

impl Finding {
    pub fn witness(&self) -> Witness {
        Witness::new(self.moves.iter().chain(&self.approaches))
    }
}

pub(super) struct Ledger<'p> {
    program: &'p Program<'p>,
    pub control: Control<'p>,
    findings: Vec<Finding>,
    setbacks: Vec<Setback>,
    pub statistics: Statistics,
    /// Of the search, counted roughly in steps, so that it is the same in every run.
    pub work: u64,
    /// When the last finding and the first setback came.
    found_at: u64,
    set_back_at: Option<u64>,
}

impl<'p> Ledger<'p> {
    pub fn new(program: &'p Program, control: Control<'p>) -> Self {
        let (findings, setbacks, statistics) = Default::default();
        Self {
            program,
            control,
            findings,
            setbacks,
            statistics,
            work: 0,
            found_at: 0,
            set_back_at: None,
        }
    }

    fn finding(&self, property: Property) -> Option<&Finding> {
        self.findings.iter().find(|own| own.property == property)
    }

    pub fn is_open(&self, property: Property) -> bool {
        let options = self.program.options;
        options.wants(property)
            && self.finding(property).is_none()
            && (options.wants_all || self.findings.is_empty())
    }

    /// Whether the search should report this property, even if the hunt has.
    pub fn seeks(&self, property: Property) -> bool {
        self.is_open(property) || self.finding(property).is_some_and(|own| own.pace == Pace::Fine)
    }

    pub fn has_open(&self) -> bool {
        self.program.options.properties.iter().any(|&own| self.is_open(own))
    }

    pub fn record(&mut self, finding: Finding) {
        self.findings.retain(|own| own.property != finding.property);
        self.findings.push(finding);
        self.found_at = self.work;
    }

    pub fn set_back(&mut self, setback: Setback) {
        self.set_back_at.get_or_insert(self.work);
        let is_known = |own: &Setback| own.obstacle == setback.obstacle && own.text == setback.text;
        let is_final = matches!(
            setback.obstacle,
            Obstacle::Interrupted
                | Obstacle::Gap(Gap::Missing)
                | Obstacle::Bound(Bound::Time | Bound::Memory)
        );
        if (is_final || self.setbacks.len() < MOST_SETBACKS) && !self.setbacks.iter().any(is_known)
        {
            self.setbacks.push(setback);
        }
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        if !self.findings.is_empty() && !self.has_open() {
            let is_shortest = self.findings.iter().all(|own| own.pace != Pace::Fine);
            return is_shortest || self.work > self.found_at + WORK_TO_SHORTEN;
        }
        self.set_back_at.is_some_and(|then| self.work > then + WORK_IN_DOUBT)
            || self.setbacks.iter().any(|own| own.obstacle == Obstacle::Gap(Gap::Missing))
    }

    /// `is_complete` says that the search has been through every state that it could reach.
    pub fn report(self, is_complete: bool) -> Report {
        let (program, mut setbacks) = (self.program, self.setbacks.clone());
        if !self.has_open() {
            setbacks.clear();
        }
        let is_proved =
            |property| is_complete && self.setbacks.is_empty() && self.is_open(property);
        let mut outcome = |property| match self.finding(property) {
            None if is_proved(property) => Outcome::Holds,
            None => Outcome::Unknown,
            Some(found) => {
                let mut machine = Machine::new(program, found.levels.clone(), found.pace);
                let shorter = shorten(&mut machine, found).map(|own| own.witness());
                let mut witnesses = shorter.into_iter().chain([found.witness()]);
                let replayer = Replayer {
                    model: program.model,
                    limits: program.options.limits,
                    control: None,
                };
                let confirmed = witnesses.find_map(|own| replayer.confirm(property, &own, true));
                confirmed.map_or_else(
                    || {
                        setbacks.push(Obstacle::Unconfirmed.into());
                        Outcome::Unknown
                    },
                    |own| Outcome::Violated(Box::new(own)),
                )
            }
        };
        let outcomes = program.options.properties.iter().map(|&own| (own, outcome(own))).collect();
        Report { outcomes, setbacks, statistics: self.statistics }
    }
}
