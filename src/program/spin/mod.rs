//! The second engine: has Spin (Holzmann, IEEE TSE 1997) search the Promela of a model, and replays what it finds.
//!
//! Spin stops at its first error. So a search is run again with more room, without a property that
//! has been violated, or past the places that the Promela does not cover, until one ends cleanly.

mod pan;
mod tools;
mod trail;

use crate::base::diagnostic::Diagnostic;
use crate::program::bir::{Builtin, Gap, Model};
use crate::program::checker::{
    self, Bound, Control, Guide, Obstacle, Options, Outcome, Property, Report, UnknownReason,
};
use crate::program::promela::{self, Cause, MOST_THREADS, Request, Sizes, Translation};
pub(crate) use pan::Modes;
use pan::{Ending, Pan};
use tools::Halt;
use trail::{Fault, Resource, Trail};

/// Beyond these, one state is so large that a search gets nowhere.
const MOST_WORDS: usize = 1 << 13;
const MOST_RECURSION: usize = 256;

/// What a few random runs need, and a little more.
fn sizes(model: &Model, options: &Options) -> Sizes {
    let (threads, words) = checker::sample(model, options);
    let [first_words, other_words] = words.map(|needed| (needed + 8).min(MOST_WORDS / 8));
    Sizes { threads: threads.min(MOST_THREADS), first_words, other_words, recursion: 1 }
}

fn translate(
    model: &Model,
    properties: &[Property],
    sizes: Sizes,
) -> Result<Translation, &'static str> {
    if properties.contains(&Property::Race) {
        return Err("the property `race`");
    }
    if properties.contains(&Property::Termination) {
        return Err("the property `termination`");
    }
    if model.uses(Builtin::Idle) {
        return Err("virtual time, which `--time-threshold none` switches off");
    }
    if model.has_weak_orders() {
        return Err("an access that orders less than a volatile one");
    }
    let declared = properties.iter().filter(|property| matches!(property, Property::Declared(_)));
    let failures = declared.map(|property| property.name(model).to_owned()).collect();
    let wants_deadlock = properties.contains(&Property::Deadlock);
    promela::translate(model, &Request { failures, wants_deadlock, sizes })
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
        let outcomes = &self.report.outcomes;
        let open = outcomes.iter().filter(|(_, outcome)| !matches!(outcome, Outcome::Violated(_)));
        let open: Vec<_> = open.map(|&(property, _)| property).collect();
        if self.options.wants_all || open.len() == outcomes.len() { open } else { Vec::new() }
    }

    fn decide(&mut self, decided: Property, outcome: Outcome) {
        let mut outcomes = self.report.outcomes.iter_mut();
        let (_, known) = outcomes.find(|(property, _)| *property == decided).expect("it is sought");
        *known = outcome;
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
                if self.report.reasons.is_empty() {
                    open.into_iter().for_each(|property| self.decide(property, Outcome::Holds));
                }
                return Ok(false);
            }
        };
        let trail = Trail::read(&printed);
        let property = match trail.fault {
            Some(Fault::Full(resource)) => return Ok(self.grow(resource)),
            Some(Fault::Hole { thread, hole }) => {
                let reason = self.reason(&trail, &translation, thread, hole);
                return Ok(self.go_past("LENIENT", reason));
            }
            Some(Fault::Fails(at)) => {
                open.iter().filter(|property| matches!(property, Property::Declared(_))).nth(at)
            }
            Some(Fault::Cycle | Fault::Stuck) => {
                open.iter().find(|&&property| property == Property::Deadlock)
            }
            None => open.iter().find(|property| matches!(property, Property::Temporal(_))),
        };
        if let Some(&property) = property
            && let Some(found) =
                self.guide(&translation).confirm(property, &trail.stem, &trail.cycle)
        {
            self.decide(property, Outcome::Violated(Box::new(found)));
            return Ok(true);
        }
        self.control.go_on().map_err(Halt::Stopped)?;
        let Some(Fault::Cycle) = trail.fault else {
            return Err(Halt::Stopped(Obstacle::Unconfirmed));
        };
        let what = "whether an interrupt can break a cycle of waits";
        Ok(self.go_past("NO_CYCLES", Obstacle::Inexpressible(what).into()))
    }

    fn guide<'g>(&'g self, translation: &'g Translation) -> Guide<'g> {
        let (&Self { model, options, control, .. }, Translation { points, atomic_points, .. }) =
            (self, translation);
        Guide { model, options, control, points, atomic_points }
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
        let is_new =
            !self.switches.contains(&switch) && reason.obstacle != Obstacle::Gap(Gap::Missing);
        self.report.reasons.push(reason);
        self.switches.push(switch);
        is_new
    }

    /// Gives the next search more room. The result is whether there is to be one.
    fn grow(&mut self, resource: Resource) -> bool {
        let Sizes { threads, first_words, other_words, recursion } = &mut self.sizes;
        let lacks = Obstacle::Inexpressible;
        let (size, most, factor, obstacle) = match resource {
            Resource::Stack => (recursion, MOST_RECURSION, 4, lacks("recursion this deep")),
            Resource::Heap { thread } => {
                let words = if thread == 0 { first_words } else { other_words };
                (words, MOST_WORDS, 3, lacks("a heap this large, of which it frees nothing"))
            }
            Resource::Threads if self.options.limits.threads < MOST_THREADS => {
                (threads, self.options.limits.threads, 2, Obstacle::Bound(Bound::Threads))
            }
            Resource::Threads => {
                (threads, MOST_THREADS, 2, lacks("more than 30 threads in one run"))
            }
        };
        if *size >= most {
            return self.go_past("LENIENT", obstacle.into());
        }
        *size = (*size * factor).min(most);
        true
    }
}
