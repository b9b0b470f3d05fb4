//! Turns what `javac` prints into diagnostics.

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files;
use crate::base::source::{Sources, Span};

const MARK: &str = ": error: ";
const STRAY: &str = "unmappable character";

/// The line with which `javac` begins an error in a source.
struct Head<'l> {
    file: &'l Path,
    line: usize,
    message: &'l str,
}

/// At least one, whatever the log says.
pub(super) fn diagnose(log: &str, sources: &mut Sources) -> Vec<Diagnostic> {
    let lines: Vec<_> = log.lines().collect();
    let begins = |line: &str| line.starts_with("error: ") || head_of(line).is_some();
    let errors = lines.chunk_by(|_, next| !begins(next)).filter(|chunk| begins(chunk[0]));
    let mut all: Vec<_> = errors.map(|lines| diagnostic(lines, sources)).collect();
    if all.is_empty() {
        let error =
            Diagnostic::new(Code::Javac, "`javac` failed").help("check that it runs by itself");
        all.push(lines.iter().take(10).fold(error, |error, &line| error.note(line)));
    }
    all
}

pub(super) fn files_with_stray_bytes(log: &str) -> BTreeSet<&Path> {
    let heads = log.lines().filter_map(head_of);
    heads.filter(|head| head.message.starts_with(STRAY)).map(|head| head.file).collect()
}

fn head_of(line: &str) -> Option<Head<'_>> {
    let (place, message) = line.split_once(MARK).filter(|_| !line.starts_with([' ', '\t']))?;
    let (file, number) = place.rsplit_once(':')?;
    let file = file.strip_prefix("./").unwrap_or(file).as_ref();
    Some(Head { file, line: number.parse().ok()?, message })
}

/// An error is its head, perhaps more of its message, the source's line, a caret, and details.
fn diagnostic(lines: &[&str], sources: &mut Sources) -> Diagnostic {
    let Some(Head { file, line, message }) = head_of(lines[0]) else {
        let error = Diagnostic::new(Code::Javac, lines[0].trim_start_matches("error: "));
        return error.help("this is what `javac` says");
    };
    let caret = lines.iter().position(|text| text.trim() == "^").filter(|&at| at >= 2);
    let is_detail = |(at, text): &(usize, &&str)| {
        text.starts_with(' ') && caret.is_none_or(|caret| ![caret - 1, caret].contains(at))
    };
    let details = lines.iter().enumerate().filter(is_detail);
    let details = details.map(|(_, text)| text.split_whitespace().collect::<Vec<_>>().join(" "));
    let mut error = details.fold(Diagnostic::new(Code::Javac, message), Diagnostic::note);
    let lacks_class = message.contains("does not exist") || message.contains("cannot access");
    error = error.help(match lacks_class {
        true => "name its sources too, or its jar with `--classpath`",
        false if message.starts_with(STRAY) => {
            "save the file as UTF-8, or name the sources' encoding, as in `--encoding ISO-8859-1`"
        }
        false => "mend the source, which the JDK's `javac` must accept",
    });
    let column = caret.map_or(0, |at| lines[at].len() - lines[at].trim_start().len());
    let span = files::source_line(file, line, sources).map(|span| at_column(span, column, sources));
    match span {
        Some(span) => error.at(span, "here"),
        None => error.about(file).note(format!("at line {line}")),
    }
}

/// The word at a column, which `javac` counts in UTF-16, with tabs taken as single characters.
fn at_column(line: Span, column: usize, sources: &Sources) -> Span {
    let (text, mut before) = (sources.text(line).trim_end(), 0);
    let is_there = |&(_, character): &(usize, char)| {
        before += character.len_utf16();
        before > column
    };
    let start = text.char_indices().find(is_there).map_or(text.len(), |(offset, _)| offset);
    let is_end = |c: char| !c.is_alphanumeric() && c != '_';
    let word = text[start..].find(is_end).unwrap_or(text.len() - start);
    let length = word.max(text[start..].chars().next().map_or(0, char::len_utf8));
    Span::new(line.file, line.range().start + start..line.range().start + start + length)
}
