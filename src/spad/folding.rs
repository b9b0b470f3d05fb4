//! Prints a witness for people, with its repetitions folded.

use indexmap::IndexMap;

use super::engine::{TraceMove, TraceStep};
use super::{Intern, Interner};
use crate::base::diagnostic::count;

/// More equal parts than this are written once, with their number.
const FEW_COPIES: usize = 4;
/// A witness is folded if it has more steps than this, where that hides at least `LEAST_HIDDEN`.
const SHORT_WITNESS: usize = 30;
const LEAST_HIDDEN: usize = 4;
const LONGEST_PERIOD: usize = 256;

/// The parts of a text between separators that are outside all brackets.
fn parts<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut parts, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, byte) in text.bytes().enumerate() {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        if depth == 0 && byte == b' ' && text[at..].starts_with(separator) {
            parts.push(&text[start..at]);
            start = at + separator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}

/// `Worker || Worker || ...` is `1000 × Worker`, and `Frame . Frame . ...` is `Frame^1000`.
fn folded_term(term: &str) -> String {
    let (threads, mut copies) = (parts(term, " || "), IndexMap::<_, usize>::new());
    threads.iter().for_each(|&thread| *copies.entry(thread).or_default() += 1);
    let spell = |thread: &str| match copies[thread] {
        0 => None,
        many if many > FEW_COPIES => {
            copies[thread] = 0;
            Some(format!("{many} × {}", folded_chain(thread)))
        }
        _ => Some(folded_chain(thread)),
    };
    Vec::from_iter(threads.into_iter().filter_map(spell)).join(" || ")
}

fn folded_chain(chain: &str) -> String {
    let spell = |run: &[&str]| {
        let group = run[0].strip_prefix('(').and_then(|inner| inner.strip_suffix(')'));
        let link = group.map_or(run[0].to_owned(), |group| format!("({})", folded_term(group)));
        if run.len() > FEW_COPIES {
            format!("{link}^{}", run.len())
        } else {
            vec![link; run.len()].join(" . ")
        }
    };
    Vec::from_iter(parts(chain, " . ").chunk_by(|a, b| a == b).map(spell)).join(" . ")
}

/// What all the ground rules of a written one have in common.
fn without_arguments(rule: &str) -> String {
    let (mut kept, mut is_skipping) = (String::new(), false);
    for letter in rule.chars() {
        is_skipping |= letter == '(' && !kept.ends_with([' ', '(']);
        kept.extend((!is_skipping).then_some(letter));
        is_skipping &= letter != ')';
    }
    kept
}

/// The period and the number of repetitions that hide most of the steps at the start of these.
fn repetition(kinds: &[usize]) -> Option<(usize, usize)> {
    let repeated = |period: usize| {
        let alike = kinds.iter().zip(&kinds[period..]).take_while(|(a, b)| a == b);
        (period, alike.count() / period)
    };
    let (mut best, mut hidden) = (None, LEAST_HIDDEN - 1);
    for period in 1..=LONGEST_PERIOD.min(kinds.len() / 2) {
        // A multiple of the best period, within its run, hides less.
        if best.is_none_or(|(shorter, _)| period % shorter != 0 || period > hidden) {
            let (period, times) = repeated(period);
            if period * times > hidden {
                (best, hidden) = (Some((period, times)), period * times);
            }
        }
    }
    best
}

struct Printer<'a> {
    trace: &'a [TraceStep],
    file: &'a str,
    /// For each step a number, which is the same if it uses the same written rules.
    kinds: Vec<usize>,
    /// Of the steps' numbers, the threads' names, and the lines' numbers.
    widths: [usize; 3],
    lines: Vec<String>,
}

impl Printer<'_> {
    fn steps(&mut self, mut first: usize, end: usize) {
        while first < end {
            let is_long = self.trace.len() > SHORT_WITNESS;
            let Some((period, times)) =
                is_long.then(|| repetition(&self.kinds[first..end])).flatten()
            else {
                self.moves(first);
                self.state(first, first);
                first += 1;
                continue;
            };
            let (hidden, last) = (first + period, first + period * (times + 1) - 1);
            self.steps(first, hidden);
            let block = if period == 1 {
                format!("step {first}")
            } else {
                format!("steps {first} to {}", hidden - 1)
            };
            let (indent, times) = (" ".repeat(self.widths[0] + 1), count(times, "more time"));
            self.lines
                .push(format!("{indent}  ... the rules of {block}, {times}, up to step {last}"));
            self.state(hidden, last);
            first = last + 1;
        }
    }

    fn moves(&mut self, number: usize) {
        let ([numbers, threads, digits], file) = (self.widths, self.file);
        let mut mark = format!("{number}.");
        for run in self.trace[number].moves.chunk_by(|a, b| a.rule == b.rule && a.line == b.line) {
            let shown = if run.len() > FEW_COPIES { &run[..1] } else { run };
            for TraceMove { thread, line, rule, .. } in shown {
                let mark = std::mem::replace(&mut mark, "&".to_owned());
                let more = if shown.len() < run.len() {
                    format!(", and {} more threads", run.len() - 1)
                } else {
                    String::new()
                };
                self.lines.push(format!(
                    "{mark:>0$}  {thread:threads$}  {file}:{line:<digits$}  {rule}{more}",
                    numbers + 1
                ));
            }
        }
    }

    /// The term after some steps, and the variables that they changed.
    fn state(&mut self, first: usize, last: usize) {
        let changed = self.trace[first..=last].iter().flat_map(|step| &step.variables);
        let changed: IndexMap<_, _> = changed.map(|(name, value)| (name, value)).collect();
        let changed: Vec<_> =
            changed.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let with = if changed.is_empty() {
            String::new()
        } else {
            format!("  with {}", changed.join(", "))
        };
        self.lines.push(format!(
            "{:1$}   = {2}{with}",
            "",
            self.widths[0],
            folded_term(&self.trace[last].term)
        ));
    }
}

/// A witness as lines: each move with its thread and its place, and then the term after it.
pub(super) fn describe_trace(trace: &[TraceStep], file: &str) -> Vec<String> {
    let moves = || trace.iter().flat_map(|step| &step.moves);
    let threads = moves().map(|played| played.thread.chars().count()).max().unwrap_or(0);
    let digits = moves().map(|played| played.line).max().unwrap_or(0).to_string().len();
    let mut known = Interner::default();
    let mut kind = |step: &TraceStep| {
        let rules = step.moves.iter().map(|played| (played.line, without_arguments(&played.rule)));
        let mut rules: Vec<_> = rules.collect();
        rules.dedup();
        known.intern(rules)
    };
    let (kinds, widths) = (
        trace.iter().map(&mut kind).collect(),
        [trace.len().saturating_sub(1).to_string().len(), threads, digits],
    );
    let mut printer = Printer { trace, file, kinds, widths, lines: Vec::new() };
    printer.steps(0, trace.len());
    printer.lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_threads_and_frames_are_counted() {
        let term = format!("A{} || B || (C{}) . D || B", " . P(1, 2)".repeat(9), " || C".repeat(5));
        assert_eq!(folded_term(&term), "A . P(1, 2)^9 || B || (6 × C) . D || B");
    }

    #[test]
    fn only_the_arguments_of_a_rule_are_ignored() {
        assert_eq!(without_arguments("P(1, 2) -[a(3)]-> (P(4) || Q) . R"), "P -[a]-> (P || Q) . R");
    }

    #[test]
    fn the_repetition_that_hides_most_is_chosen() {
        assert_eq!(repetition(&[1, 1, 1, 1, 1, 1, 2].repeat(5)), Some((7, 4)));
        assert_eq!(repetition(&[1; 40]), Some((1, 39)));
        assert_eq!(repetition(&[1, 2, 1, 2, 3, 4, 5]), None);
    }
}
