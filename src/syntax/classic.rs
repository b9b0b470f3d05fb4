//! Reads the SPADE tool's own format, whose sets are Timbuk's lists and tree automata.
//!
//! It gives the same tree as a file in basl's format. A state of an automaton becomes a named set.

use std::collections::HashMap;

use super::ast::Name;
use super::errors::too_deep;
use super::rewrite::{Applied, Declared, Half, Joint, Label, Rule, Set, Statements, Term};
use crate::base::diagnostic::{Code, Diagnostic, list, quoted, stray_bytes};
use crate::base::source::{FileId, STRAYS, Span};

const SECTIONS: [&str; 6] = ["Ops", "Vars", "Acts", "SPAD", "Set", "Automaton"];
const PARTS_OF_AN_AUTOMATON: [&str; 3] = ["States", "Final", "Transitions"];
const OPERATORS: [(&str, usize); 3] = [("seq", 2), ("par", 2), ("idle", 0)];
const MAX_NESTING: usize = 1024;

type Parsed<T> = Result<T, Diagnostic>;

/// No file in basl's own format begins with `(*`, or with one of these words and then another.
pub(super) fn is_classic(file: FileId, text: &str) -> bool {
    let mut reader = Reader::new(file, text);
    let is_section = reader.advance().is_ok() && SECTIONS.contains(&reader.word());
    text.trim_start_matches(is_blank).starts_with("(*")
        || is_section && reader.advance().is_ok() && reader.word().starts_with(is_letter)
}

pub(super) fn parse(file: FileId, text: &str) -> Parsed<Statements> {
    let mut reader = Reader::new(file, text);
    reader.statements.has_automata = true;
    reader.advance()?;
    while !reader.word().is_empty() {
        reader.section()?;
    }
    Ok(reader.statements)
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '\''
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}' || c == '\x1a'
}

struct Reader<'a> {
    text: &'a str,
    /// The word or symbol that is next. It is empty at the end.
    next: Span,
    previous: Span,
    statements: Statements,
    /// The states of the automaton that is being read, as positions among the sets.
    states: HashMap<String, usize>,
}

impl<'a> Reader<'a> {
    fn new(file: FileId, text: &'a str) -> Self {
        let (statements, states, start) =
            (Default::default(), HashMap::new(), Span::new(file, 0..0));
        Self { text, next: start, previous: start, statements, states }
    }

    fn word(&self) -> &'a str {
        &self.text[self.next.range()]
    }

    fn advance(&mut self) -> Parsed<()> {
        let mut rest = self.text[self.next.range().end..].trim_start_matches(is_blank);
        while rest.starts_with("(*") {
            let start = self.text.len() - rest.len();
            let Some((_, after)) = rest[2..].split_once("*)") else {
                return Err(Diagnostic::new(Code::Unterminated, "this comment never ends")
                    .at(Span::new(self.next.file, start..start + 2), "it starts here")
                    .help("close it with `*)`"));
            };
            rest = after.trim_start_matches(is_blank);
        }
        let length = match rest.len() - rest.trim_start_matches(is_letter).len() {
            0 if rest.starts_with("->") => 2,
            0 => rest.chars().next().map_or(0, char::len_utf8),
            letters => letters,
        };
        let start = self.text.len() - rest.len();
        (self.previous, self.next) = (self.next, Span::new(self.next.file, start..start + length));
        if rest.starts_with(STRAYS) {
            return Err(stray_bytes(self.next));
        }
        Ok(())
    }

    fn unexpected<T>(&self, expected: &str) -> Parsed<T> {
        let (found, place, label) = match self.word() {
            "" => ("but the file ends".to_owned(), self.previous, "after this"),
            word => (format!("found {}", quoted(word)), self.next, "unexpected"),
        };
        let error = Diagnostic::new(Code::Syntax, format!("expected {expected}, {found}"));
        let keywords = SECTIONS.into_iter().chain(PARTS_OF_AN_AUTOMATON);
        let others = keywords.filter(|keyword| *keyword != self.word());
        Err(error.at(place, label).suggest(self.word(), others, format!("write {expected} here")))
    }

    fn accept(&mut self, word: &str) -> Parsed<bool> {
        if self.word() == word { self.advance().map(|()| true) } else { Ok(false) }
    }

    fn expect(&mut self, word: &str) -> Parsed<()> {
        if self.accept(word)? { Ok(()) } else { self.unexpected(&quoted(word)) }
    }

    fn has_name(&self) -> bool {
        let word = self.word();
        word.starts_with(is_letter)
            && !SECTIONS.contains(&word)
            && !PARTS_OF_AN_AUTOMATON.contains(&word)
    }

    fn name(&mut self) -> Parsed<Name> {
        if !self.has_name() {
            return self.unexpected("a name");
        }
        let name = Name { text: self.word().to_owned(), span: self.next };
        self.advance().map(|()| name)
    }

    /// Names, each perhaps with its arity.
    fn names(&mut self) -> Parsed<Vec<(Name, Option<Name>)>> {
        let mut names = Vec::new();
        while self.has_name() {
            let name = self.name()?;
            names.push((name, if self.accept(":")? { Some(self.name()?) } else { None }));
            self.accept(",")?;
        }
        Ok(names)
    }

    fn section(&mut self) -> Parsed<()> {
        let section = self.word();
        if !SECTIONS.contains(&section) {
            return self.unexpected(&list(SECTIONS.map(quoted), "or"));
        }
        self.advance()?;
        let declared = |name| Declared { name, parameters: Vec::new() };
        match section {
            "Ops" => {
                for (name, arity) in self.names()? {
                    let built_in = OPERATORS.iter().find(|(known, _)| *known == name.text);
                    check_arity(&name, arity, built_in.map_or(0, |&(_, arity)| arity))?;
                    self.statements.processes.extend(built_in.is_none().then(|| declared(name)));
                }
            }
            "Acts" => {
                let names = self.names()?.into_iter().filter(|(name, _)| name.text != "Tau");
                self.statements.actions.extend(names.map(|(name, _)| declared(name)));
            }
            "Vars" => drop(self.names()?),
            "SPAD" => {
                while self.has_name() {
                    self.rule()?;
                }
            }
            _ => self.set(section == "Automaton")?,
        }
        Ok(())
    }

    fn rule(&mut self) -> Parsed<()> {
        let left = self.term(0)?;
        self.expect("->")?;
        let right = self.term(0)?;
        self.expect(":")?;
        let name = self.name()?;
        let mut label = None;
        if name.text != "Tau" {
            let is_partner = self.accept("?")?;
            if !is_partner && !self.accept("!")? {
                return self.unexpected("`!` or `?` after an action");
            }
            let (span, arguments) = (name.span, Vec::new());
            let half = if is_partner { Half::Partner } else { Half::Plain };
            label = Some(Label { half, action: Applied { name, arguments, span } });
        }
        let span = left.span.to(self.previous);
        let (lefts, rights, clauses, assignments) = (vec![left], vec![right], vec![], vec![]);
        self.statements.rules.push(Rule { lefts, label, rights, clauses, assignments, span });
        Ok(())
    }

    fn term(&mut self, nesting: usize) -> Parsed<Term> {
        let name = self.name()?;
        let joint = match &*name.text {
            "seq" if self.word() == "(" => Joint::Chain,
            "par" if self.word() == "(" => Joint::Parallel,
            // A state may have the name of a process or of `idle`. Then it is meant as an operand.
            _ if self.states.contains_key(&name.text)
                && (nesting > 0 || !self.is_constant(&name)) =>
            {
                return Ok(self.state_or_process(name));
            }
            "seq" | "par" => return self.unexpected("`(`"),
            "idle" => return Ok(Term::nil(name.span)),
            _ => return Ok(Term::named(name)),
        };
        if nesting == MAX_NESTING {
            return Err(too_deep(name.span, MAX_NESTING));
        }
        self.expect("(")?;
        let first = self.term(nesting + 1)?;
        self.expect(",")?;
        let second = self.term(nesting + 1)?;
        self.expect(")")?;
        let span = name.span.to(self.previous);
        Term::joined(joint, vec![first, second], span)
            .ok_or_else(|| too_deep(span, Term::MAX_DEPTH))
    }

    fn is_constant(&self, name: &Name) -> bool {
        name.text == "idle"
            || self.statements.processes.iter().any(|process| process.name.text == name.text)
    }

    fn state_or_process(&self, name: Name) -> Term {
        let state = self.states.get(&name.text).map(|&set| &self.statements.sets[set].name.text);
        Term::named(Name { text: state.cloned().unwrap_or(name.text), span: name.span })
    }

    fn set(&mut self, is_automaton: bool) -> Parsed<()> {
        let is_init = self.word().eq_ignore_ascii_case("init");
        if !is_init && !self.word().eq_ignore_ascii_case("bad") {
            return self.unexpected("`init` or `bad`");
        }
        let name = Name { text: self.word().to_lowercase(), span: self.next };
        self.advance()?;
        let mut members = if is_automaton { self.automaton()? } else { Vec::new() };
        while self.has_name() {
            members.push(self.term(0)?);
            self.accept(",")?;
        }
        let set = Set { members: union(members, name.span)?, name, clauses: Vec::new() };
        if is_init { &mut self.statements.inits } else { &mut self.statements.bads }.push(set);
        Ok(())
    }

    /// Gives the final states.
    fn automaton(&mut self) -> Parsed<Vec<Term>> {
        self.expect("States")?;
        let first = self.statements.sets.len();
        for (name, _) in self.names()? {
            let position = self.statements.sets.len();
            if *self.states.entry(name.text.clone()).or_insert(position) == position {
                // No process can have this name, nor a state of the other automaton.
                let name = Name { text: format!("{} (state {position})", name.text), ..name };
                let members = Term::nil(name.span);
                self.statements.sets.push(Set { name, members, clauses: Vec::new() });
            }
        }
        self.expect("Final")?;
        self.expect("States")?;
        let mut finals = Vec::new();
        for (name, _) in self.names()? {
            self.state(&name)?;
            finals.push(self.state_or_process(name));
        }
        self.expect("Transitions")?;
        let mut sources: Vec<_> = self.states.iter().map(|_| Vec::new()).collect();
        while self.has_name() {
            let source = self.term(0)?;
            self.expect("->")?;
            let target = self.name()?;
            sources[self.state(&target)? - first].push(source);
        }
        for (set, sources) in self.statements.sets[first..].iter_mut().zip(sources) {
            set.members = union(sources, set.name.span)?;
        }
        self.states.clear();
        Ok(finals)
    }

    fn state(&self, name: &Name) -> Parsed<usize> {
        self.states.get(&name.text).copied().ok_or_else(|| {
            let mut known: Vec<_> = self.states.keys().map(String::as_str).collect();
            known.sort_unstable();
            Diagnostic::new(Code::UnknownName, format!("there is no state {}", quoted(&name.text)))
                .at(name.span, "unknown")
                .suggest(&name.text, known, "list it after `States`")
        })
    }
}

fn union(members: Vec<Term>, span: Span) -> Parsed<Term> {
    Term::joined(Joint::Union, members, span).ok_or_else(|| too_deep(span, Term::MAX_DEPTH))
}

fn check_arity(name: &Name, written: Option<Name>, arity: usize) -> Parsed<()> {
    match written {
        Some(written) if written.text != arity.to_string() => {
            let message = format!("{} has the arity {arity}", quoted(&name.text));
            Err(Diagnostic::new(Code::WrongArity, message)
                .at(written.span, "another arity")
                .help("write `seq:2`, `par:2`, `idle:0`, and `:0` after each process"))
        }
        _ => Ok(()),
    }
}
