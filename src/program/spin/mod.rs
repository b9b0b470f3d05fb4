//! The second engine: has Spin search the Promela of a model, and replays what it finds.
//!
//! Spin stops at its first error. So a search is run again with more room, without a property that
//! has been violated, or past the places that the Promela does not cover, until one ends cleanly.

mod pan;
mod tools;
mod trail;

use crate::base::diagnostic::Diagnostic;
use crate::program::bir::Model;
use crate::program::checker::{
    self, Bound, Control, Guide, Obstacle, Options, Outcome, Property, Report, UnknownReason,
};
use crate::program::promela::{self, Cause, Request, Sizes, Translation};
pub(crate) use pan::Modes;
use pan::{Ending, Pan};
use tools::Halt;
use trail::{Fault, Trail};

/// Beyond these, one state is so large that a search gets nowhere.
const MOST_WORDS: usize = 1 << 13;
const MOST_RECURSION: usize = 256;

/// What a few random runs need, and a little more.
fn sizes(model: &Model, options: &Options) -> Sizes {
    let (threads, words) = checker::sample(model, options);
    let words = words.map(|needed| (needed + 8).min(MOST_WORDS / 8));
    Sizes { threads: threads.min(promela::MOST_THREADS), words, recursion: 1 }
}

fn translate(
    model: &Model,
    properties: &[Property],
    sizes: Sizes,
) -> Result<Translation, &'static str> {
    if properties.contains(&Property::Race) {
        return Err("the property `race`");
    }
    if model.uses(crate::program::bir::Builtin::Idle) {
        return Err("virtual time, which `--time-threshold none` switches off");
    }
    if model.has_weak_orders() {
        return Err("an access that orders less than a volatile one");
    }
    let declared = properties.iter().filter(|property| matches!(property, Property::Declared(_)));
    let failures = declared.map(|property| property.name(model).to_owned()).collect();
    promela::translate(
        model,
        &Request { failures, wants_deadlock: properties.contains(&Property::Deadlock), sizes },
    )
}

/// The text that a search for these properties begins with.
pub(crate) fn promela(model: &Model, options: &Options) -> Result<String, &'static str> {
    translate(model, &options.properties, sizes(model, options)).map(|translation| translation.text)
}

struct Search<'a> {
    model: &'a Model,
    options: &'a Options,
    control: Control<'a>,
    pan: Pan<'a>,
    sizes: Sizes,
    report: Report,
    /// Macros that keep a search from stopping where an earlier one has.
    switches: Vec<&'static str>,
}

/// The error is that a tool is missing or fails.
pub(crate) fn check(
    model: &Model,
    options: &Options,
    modes: Modes,
    control: Control,
) -> Result<Report, Diagnostic> {
    let (pan, sizes) = (Pan::new(modes, options, control)?, sizes(model, options));
    let outcomes =
        options.properties.iter().map(|&property| (property, Outcome::Unknown)).collect();
    let report = Report { outcomes, ..Report::default() };
    let mut search = Search { model, options, control, pan, sizes, report, switches: Vec::new() };
    loop {
        match search.attempt() {
            Ok(true) => {}
            Ok(false) => break,
            Err(Halt::Failed(error)) => return Err(*error),
            Err(Halt::Stopped(obstacle)) => break search.report.reasons.push(obstacle.into()),
        }
    }
    if search.open().is_empty() {
        search.report.reasons.clear();
    }
    search.report.statistics = search.pan.statistics;
    Ok(search.report)
}

impl Search<'_> {
    /// The properties that are still sought.
    fn open(&self) -> Vec<Property> {
        let all = self.report.outcomes.iter();
        let is_done = !self.options.wants_all
            && all.clone().any(|(_, outcome)| matches!(outcome, Outcome::Violated(_)));
        all.filter(|(_, outcome)| !is_done && !matches!(outcome, Outcome::Violated(_)))
            .map(|&(property, _)| property)
            .collect()
    }

    /// Whether to search again.
    fn attempt(&mut self) -> Result<bool, Halt> {
        let open = self.open();
        if open.is_empty() {
            return Ok(false);
        }
        let translation = translate(self.model, &open, self.sizes)
            .map_err(|what| Halt::Stopped(Obstacle::Inexpressible(what)))?;
        let printed = match self.pan.search(&translation, self.sizes.threads, &self.switches)? {
            Ending::Trail(printed) => printed,
            Ending::Complete => {
                let proved = self
                    .report
                    .outcomes
                    .iter_mut()
                    .filter(|(property, _)| open.contains(&property));
                proved
                    .filter(|_| self.report.reasons.is_empty())
                    .for_each(|own| own.1 = Outcome::Holds);
                return Ok(false);
            }
        };
        let trail = Trail::read(&printed);
        let property = match trail.fault {
            Some(Fault::Full { thread, what }) => return Ok(self.grow(thread, what)),
            Some(Fault::Hole { thread, hole }) => {
                let reason = self.reason(&trail, &translation, thread, hole);
                return Ok(self.go_past("LENIENT", reason));
            }
            Some(Fault::Fails(at)) => open
                .iter()
                .copied()
                .filter(|property| matches!(property, Property::Declared(_)))
                .nth(at),
            Some(Fault::Cycle | Fault::Stuck) => Some(Property::Deadlock),
            None => open.iter().copied().find(|property| matches!(property, Property::Temporal(_))),
        };
        let guide = self.guide(&translation);
        let found =
            property.and_then(|property| guide.confirm(property, &trail.stem, &trail.cycle));
        let Some(entry) =
            self.report.outcomes.iter_mut().find(|own| Some(own.0) == property && found.is_some())
        else {
            self.control.go_on().map_err(Halt::Stopped)?;
            let Some(Fault::Cycle) = trail.fault else {
                return Err(Halt::Stopped(Obstacle::Unconfirmed));
            };
            let what = "whether an interrupt can break a cycle of waits";
            return Ok(self.go_past("NO_CYCLES", Obstacle::Inexpressible(what).into()));
        };
        entry.1 = found.map_or(Outcome::Unknown, |found| Outcome::Violated(Box::new(found)));
        Ok(true)
    }

    fn guide<'g>(&'g self, translation: &'g Translation) -> Guide<'g> {
        let (points, atomic_points) = (&translation.points, &translation.atomic_points);
        Guide {
            model: self.model,
            options: self.options,
            control: self.control,
            points,
            atomic_points,
        }
    }

    fn reason(
        &self,
        trail: &Trail,
        translation: &Translation,
        thread: usize,
        hole: usize,
    ) -> UnknownReason {
        let Some(hole) = translation.holes.get(hole) else { return Obstacle::Unconfirmed.into() };
        let (obstacle, text) = match hole.cause.clone() {
            Cause::Gap(gap, text) => (Obstacle::Gap(gap), text),
            Cause::Inexpressible(what) => (Obstacle::Inexpressible(what), String::new()),
        };
        let placed = hole.command.and_then(|command| {
            self.guide(translation).reason(&trail.stem, thread, command, obstacle)
        });
        UnknownReason { text, ..placed.unwrap_or(obstacle.into()) }
    }

    /// Nothing can be proved any more, but a violation may lie elsewhere.
    fn go_past(&mut self, switch: &'static str, reason: UnknownReason) -> bool {
        let is_new = !self.switches.contains(&switch)
            && reason.obstacle != Obstacle::Gap(crate::program::bir::Gap::Missing);
        self.report.reasons.push(reason);
        self.switches.push(switch);
        is_new
    }

    fn grow(&mut self, thread: usize, what: usize) -> bool {
        let Sizes { threads, words, recursion } = &mut self.sizes;
        let (size, most, factor, obstacle) = match what {
            0 => (recursion, MOST_RECURSION, 4, Obstacle::Inexpressible("recursion this deep")),
            1 => (
                &mut words[thread.min(1)],
                MOST_WORDS,
                3,
                Obstacle::Inexpressible("a heap this large, of which it frees nothing"),
            ),
            _ if self.options.limits.threads < promela::MOST_THREADS => {
                (threads, self.options.limits.threads, 2, Obstacle::Bound(Bound::Threads))
            }
            _ => (
                threads,
                promela::MOST_THREADS,
                2,
                Obstacle::Inexpressible("more than 30 threads in one run"),
            ),
        };
        if *size >= most {
            return self.go_past("LENIENT", obstacle.into());
        }
        *size = (*size * factor).min(most);
        true
    }
}
