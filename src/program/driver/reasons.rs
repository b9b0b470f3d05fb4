//! Words each reason for `unknown`, and each error in a binding, with what to try.

use std::path::Path;

use super::extraction::BindLine;
use crate::base::diagnostic::{Code, Diagnostic, count, quoted};
use crate::base::files;
use crate::base::source::{Sources, Span};
use crate::program::bir::Gap;
use crate::program::checker::{Bound, Limits, Obstacle, Place, Statistics, UnknownReason};
use crate::program::reduce::{
    AbstractionError, BindingFlow, Conflict, Loss, Spurious, original_name,
};

/// Points at a line of the user's code, or names it if the source is not at hand.
pub(super) fn placed(
    diagnostic: Diagnostic,
    place: &Place,
    label: &str,
    sources: &mut Sources,
) -> Diagnostic {
    let path = Path::new(&place.file);
    match files::source_line(path, place.line as usize, sources) {
        Some(line) => {
            let text = sources.text(line);
            let start = line.range().start + text.len() - text.trim_start().len();
            diagnostic.at(Span::new(line.file, start..start + text.trim().len()), label)
        }
        None if diagnostic.path.is_some() => diagnostic.note(format!("{place}: {label}")),
        None => diagnostic.about(path).note(format!("{place}: {label}")),
    }
}

pub(super) fn diagnose(
    reason: &UnknownReason,
    limits: &Limits,
    statistics: &Statistics,
    sources: &mut Sources,
) -> Diagnostic {
    let (text, so_far) = (&reason.text, count(statistics.states, "state"));
    let Limits { objects, threads, frames, choices, megabytes } = *limits;
    let at = reason.place.as_ref().map(|place| format!(", at {place}")).unwrap_or_default();
    let bare_at = at.strip_prefix(',').unwrap_or_default();
    let at_place = |code, message: String, help: &str, sources: &mut Sources| {
        let diagnostic = Diagnostic::new(code, message).help(help);
        let label = match &reason.call {
            _ if code == Code::Spurious => "the precision is lost here".to_owned(),
            Some(call) => format!("within this call of `{}`", original_name(call)),
            None => "reached here".to_owned(),
        };
        match &reason.place {
            Some(place) => placed(diagnostic, place, &label, sources),
            None => diagnostic,
        }
    };
    let mut bound = |most, what, flag| {
        let message = format!("the program has more than {} (`{flag}`){at}", count(most, what));
        let help = format!("raise `{flag}`, unless the program would go past any bound");
        at_place(Code::BoundHit, message, &help, &mut *sources)
    };
    let (code, message, help) = match reason.obstacle {
        Obstacle::Gap(Gap::Unsupported) => (
            Code::Unsupported,
            format!("the program reaches {text}{at}, which is not supported"),
            "replace it with a stand-in, in which `basl.Verify.choose` gives each possible result",
        ),
        Obstacle::Gap(Gap::Missing) => (
            Code::MissingClass,
            format!("the program needs {text}{at}, which cannot be found"),
            "name its jar or folder with `--classpath`, or compile all the classes again",
        ),
        Obstacle::Gap(Gap::Unlinked) => (
            Code::Unsupported,
            format!("the program reaches a part that was not extracted{at}: {text}"),
            "verify the program, and not its model, or raise `--timeout`",
        ),
        Obstacle::Gap(Gap::UnderApproximation | Gap::Assumption | Gap::Warning) => {
            let (cause, mend) =
                text.split_once("; ").unwrap_or((text, "make the program independent of it"));
            (Code::TooManyValues, format!("{cause}{at}"), mend)
        }
        Obstacle::Bound(Bound::Choices) => (
            Code::TooManyValues,
            format!(
                "a choice has more than {choices} values (`--max-choices`){at}, so only some were tried"
            ),
            "choose from a small range, as `nextInt(4)` and `basl.Verify.choose(0, 3)` do",
        ),
        Obstacle::Bound(Bound::Objects) => return bound(objects, "live object", "--max-objects"),
        Obstacle::Bound(Bound::Threads) => return bound(threads, "thread", "--max-threads"),
        Obstacle::Bound(Bound::Frames) => return bound(frames, "nested call", "--max-stack"),
        Obstacle::Bound(Bound::Memory) => (
            Code::OutOfMemory,
            format!("the search needs more than {megabytes} MB (`--memory`){at}, after {so_far}"),
            "raise `--memory`, or use fewer threads and rounds",
        ),
        Obstacle::Bound(Bound::Time) => (
            Code::TimedOut,
            format!("the time ran out (`--timeout`) after {so_far}"),
            "raise `--timeout`, or use fewer threads and rounds; a counter that only grows never lets a search end",
        ),
        Obstacle::Loops => (
            Code::Undecided,
            "a run can go round a loop, which this model cannot judge".to_owned(),
            "check `termination` by itself, or raise `--timeout`",
        ),
        Obstacle::Interrupted => (
            Code::Interrupted,
            format!("the search was interrupted after {so_far}"),
            "run it again, to its end",
        ),
        Obstacle::Fault(rule) => (
            Code::BrokenRule,
            format!("the model breaks a rule of BIR{at}: {rule}"),
            "see docs/reference/bir.md; if `javac` compiled the program, this is a bug in basl",
        ),
        Obstacle::NeverBegins => (
            Code::Undecided,
            "a run never gets to `main`, from where a property about data reads it".to_owned(),
            "the main class's static initialiser fails or does not end; check the built-in properties",
        ),
        Obstacle::NoRun => (
            Code::Undecided,
            format!("every run is dropped{at}, so a proof would say nothing"),
            "make the conditions of `Verify.assume` true in some run",
        ),
        Obstacle::Inexpressible(what) => (
            Code::Inexpressible,
            format!("Promela cannot express {what}{at}"),
            "use the built-in checker",
        ),
        Obstacle::Unencodable(what) => (
            Code::Inexpressible,
            format!("a symbolic model cannot express {what}{at}"),
            "bound the inputs and the threads, and use the built-in checker",
        ),
        Obstacle::Unproved => {
            let (cause, mend) = text.split_once("; ").unwrap_or((text, "bound the inputs"));
            (Code::Undecided, cause.to_owned(), mend)
        }
        Obstacle::Bitstate => (
            Code::NotExhaustive,
            format!(
                "a bit-state search (`--bitstate`) found nothing in {so_far}, but may have missed some"
            ),
            "leave `--bitstate` out for a proof",
        ),
        Obstacle::Spurious => (
            Code::Spurious,
            format!("only a spurious violation was found: {}", text.replace("{at}", bare_at)),
            "bind the variables there to a finer abstraction, such as a `Range` or `Intervals`, or pass `--no-abstract`",
        ),
        Obstacle::Unconfirmed => (
            Code::Undecided,
            "a violation was found, but could not be replayed".to_owned(),
            "raise `--memory`; if that does not help, this is a bug in basl",
        ),
    };
    at_place(code, message, help, sources)
}

/// `text` is "what happens; what to try".
pub(super) fn warning(place: &Place, text: &str, sources: &mut Sources) -> Diagnostic {
    let (cause, mend) = text.split_once("; ").unwrap_or((text, "look at this line"));
    let warning = Diagnostic::new(Code::Noticed, format!("{cause}, at {place}")).help(mend);
    placed(warning, place, "it comes from here", sources)
}

pub(super) fn spurious(why: &Spurious) -> UnknownReason {
    let text = match why.loss {
        Loss::Test => "the tokens do not decide the test{at}",
        Loss::Operation => "the tokens do not tell the result of the operation{at}",
        Loss::Call => "the tokens do not tell what the call{at} does",
        Loss::Predicate => "the tokens do not decide a predicate",
        Loss::Loop => "the tokens repeat in the loop{at}, and the numbers do not",
        Loss::Unknown => "no real run was found that follows it",
    };
    UnknownReason { text: text.to_owned(), place: why.place.clone(), ..Obstacle::Spurious.into() }
}

pub(super) fn too_many_predicates() -> UnknownReason {
    let text = "the property has too many predicates on abstracted values; split it, or bind less";
    UnknownReason { text: text.to_owned(), ..Obstacle::Gap(Gap::UnderApproximation).into() }
}

/// `lines` has one for each binding.
pub(super) fn abstraction_error(
    error: &AbstractionError,
    lines: &[BindLine],
    sources: &mut Sources,
) -> Diagnostic {
    let binding = match error {
        AbstractionError::Conflict(conflict) => return describe_conflict(conflict, lines, sources),
        AbstractionError::Observed(binding) => lines[*binding],
    };
    Diagnostic::new(Code::BindingConflict, "a predicate looks into an object that is abstracted")
        .at(binding.variable, "bound here")
        .help("leave this line out, or keep what the predicate needs in a field of its own")
}

fn describe_conflict(conflict: &Conflict, lines: &[BindLine], sources: &mut Sources) -> Diagnostic {
    let text = |span| quoted(sources.text(span));
    let [first, second] = conflict.flows.each_ref().map(|flow| lines[flow.binding]);
    let bound = |line: BindLine| format!("{} as {}", text(line.variable), text(line.abstraction));
    let message = format!("{} meets {}", bound(first), bound(second));
    let product = [first, second].map(|line| sources.text(line.abstraction)).join(" * ");
    let help =
        format!("bind the variable where they meet too, or bind both to {}", quoted(&product));
    let mut error = Diagnostic::new(Code::BindingConflict, message).help(help);
    for BindingFlow { binding, places } in &conflict.flows {
        let BindLine { variable, abstraction } = lines[*binding];
        error = error.at(variable.to(abstraction), "bound here");
        if !places.is_empty() {
            let way = places.iter().map(Place::to_string).collect::<Vec<_>>().join(", then ");
            error = error.note(format!("{} flows through {way}", text(variable)));
        }
    }
    match conflict.flows[1].places.last() {
        Some(place) => placed(error, place, "they meet here", sources),
        None => error,
    }
}
