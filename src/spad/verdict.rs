//! Turns what the engines found into reasons and diagnostics.

use super::DEADLOCK;
use super::engine::{Conclusion, Limit, Method, Outcome, Progress, TraceStep};
use crate::base::diagnostic::{Code, Diagnostic, Verdict, count, quoted};
use crate::base::source::Span;

impl Outcome {
    pub fn verdict(&self) -> Verdict {
        match self.conclusion {
            Conclusion::Holds(..) => Verdict::Holds,
            Conclusion::Violated(..) => Verdict::Violated,
            Conclusion::Unknown(..) => Verdict::Unknown,
        }
    }

    pub fn method(&self) -> Option<Method> {
        match self.conclusion {
            Conclusion::Holds(method, _) | Conclusion::Violated(method, _) => Some(method),
            Conclusion::Unknown(..) => None,
        }
    }

    pub fn trace(&self) -> &[TraceStep] {
        if let Conclusion::Violated(_, witness) = &self.conclusion { witness } else { &[] }
    }

    pub fn reason(&self) -> String {
        match &self.conclusion {
            Conclusion::Holds(_, reason) => reason.clone(),
            Conclusion::Violated(method, witness) => {
                let how = match witness.len() - 1 {
                    0 => "it has an initial term".to_owned(),
                    steps => format!("it is reached in {}", count(steps, "step")),
                };
                match method {
                    Method::Prefix => format!("CAN at depth {}, since {how}", self.progress.depth),
                    _ => how,
                }
            }
            Conclusion::Unknown(_, reason) => match safe_depth(&self.progress) {
                Some(safe) => format!("{reason}; {safe}"),
                None => reason.clone(),
            },
        }
    }
}

fn safe_depth(progress: &Progress) -> Option<String> {
    let bounds = [(progress.safe_steps, "step"), (progress.safe_handshakes, "handshake")];
    let bounds: Vec<_> = bounds
        .into_iter()
        .filter_map(|(most, unit)| Some(format!("at most {}", count(most?, unit))))
        .collect();
    (!bounds.is_empty()).then(|| format!("each run is safe that has {}", bounds.join(", or ")))
}

/// `None` if the set cannot be reached.
pub(crate) fn diagnose(outcome: &Outcome, place: Span, has_depth: bool) -> Option<Diagnostic> {
    let name = quoted(&outcome.property);
    let (code, help) = match outcome.conclusion {
        Conclusion::Holds(..) => return None,
        Conclusion::Violated(..) => {
            let message = format!("the bad set {name} can be reached");
            let error = Diagnostic::new(Code::Reachable, message).at(place, outcome.reason());
            return Some(error.help(match outcome.property == DEADLOCK {
                true => "if some processes may wait for ever, name the others: `bad stuck = active(Worker) when deadlock;`",
                false => "follow the trace to the rule that should not apply",
            }));
        }
        Conclusion::Unknown(Limit::Failure, _) => {
            let error = Diagnostic::internal(format!("an engine failed on {name}"));
            return Some(error.at(place, "nothing is known of it"));
        }
        Conclusion::Unknown(Limit::Time, _) => {
            (Code::TimedOut, "allow more with `--timeout SECONDS`, or use fewer threads or values")
        }
        Conclusion::Unknown(Limit::Memory, _) => (
            Code::OutOfMemory,
            "allow more with `--memory MEGABYTES`, or use fewer threads or values",
        ),
        Conclusion::Unknown(Limit::Method, _) if has_depth => {
            (Code::Undecided, "raise `--depth`, or leave it out to use every engine")
        }
        Conclusion::Unknown(Limit::Method, _) => {
            (Code::Undecided, "use every engine, or bound the threads or the recursion")
        }
    };
    let message = format!("{name} is undecided: {}", outcome.reason());
    Some(Diagnostic::new(code, message).at(place, "undecided").help(help))
}
