//! Turns the parser's errors into diagnostics.

use std::convert::Infallible;

use super::context::{CLAIMS, DECLARATIONS};
use super::lexer::MAX_ERRORS;
use super::token::Token;
use crate::base::diagnostic::{Code, Diagnostic, closest, list, quoted};
use crate::base::source::{FileId, Span};

pub(super) type ParseError = lalrpop_util::ParseError<usize, Token, Infallible>;

pub(super) fn too_many(span: Span) -> Diagnostic {
    Diagnostic::new(Code::PastLimit, format!("stopped reading after {MAX_ERRORS} errors"))
        .at(span, "nothing from here on was read")
        .help("check that this is the file you meant")
}

pub(super) fn too_deep(span: Span, limit: usize) -> Diagnostic {
    Diagnostic::new(Code::PastLimit, format!("this term is nested more than {limit} levels deep"))
        .at(span, "the limit is passed here")
        .help("build it in several steps, with a process or a set for each part")
}

pub(super) fn describe(error: ParseError, file: FileId, text: &str) -> Option<Diagnostic> {
    match error {
        ParseError::UnrecognizedToken { token: (start, token, end), expected } => {
            Some(unexpected(token, Span::new(file, start..end), text, &Expected::new(&expected)))
        }
        ParseError::ExtraToken { token: (start, token, end) } => {
            Some(unexpected(token, Span::new(file, start..end), text, &Expected::new(&[])))
        }
        ParseError::UnrecognizedEof { location, expected } => {
            let expected = Expected::new(&expected);
            let last = text[..location].char_indices().next_back().map_or(0, |(at, _)| at);
            let help = match expected.has("end") {
                true => "every `begin` needs an `end`",
                false => "finish what is written here; the file may have been cut short",
            };
            let message = format!("expected {}, but the file ends", expected.phrase());
            let place = Span::new(file, last..location);
            Some(Diagnostic::new(Code::Syntax, message).at(place, "after this").help(help))
        }
        ParseError::InvalidToken { .. } => unreachable!("only LALRPOP's own lexer gives this"),
    }
}

fn unexpected(token: Token, span: Span, text: &str, expected: &Expected) -> Diagnostic {
    let found = &text[span.range()];
    let phrase = expected.phrase();
    let before = text[..span.range().start].trim_end();
    let last_word = &before[before.trim_end_matches(char::is_alphanumeric).len()..];
    let meant = closest(last_word, DECLARATIONS.map(|(word, _)| word));
    let meant = meant.filter(|keyword| *keyword != last_word && expected.ends_left_side());
    let help = match token {
        _ if meant.is_some() => {
            format!("did you mean `{}` for `{last_word}`?", meant.unwrap_or_default())
        }
        Token::Word if expected.has("predicate") => {
            match closest(found, CLAIMS.map(|(word, _)| word)) {
                Some(keyword) => format!("did you mean `{keyword}`?"),
                None => "begin with `predicate NAME =` or `property NAME =`".to_owned(),
            }
        }
        Token::Dot | Token::Equal | Token::NotEqual | Token::Greater | Token::Colon
            if expected.has("U") =>
        {
            "a property is about predicates; name this condition with `predicate NAME =`".to_owned()
        }
        Token::Semicolon if expected.has("exists") && expected.has("is") => {
            "add a pattern, such as `is absent`, or begin the formula with `ltl`".to_owned()
        }
        Token::Word if expected.has(";") && CLAIMS.iter().any(|&(word, _)| word == found) => {
            "add `;` at the end of the statement before".to_owned()
        }
        Token::Bang | Token::Question if expected.has("]") && !expected.has("/") => {
            "the halves of a handshake are `-[a]->` and `-[~a]->`".to_owned()
        }
        Token::Arrow | Token::Word
            if expected.has("-") && !expected.has("+") && !expected.has("|") =>
        {
            "a typestate's lines are `start A;`, `accept A;` and `A -[method]-> B;`".to_owned()
        }
        Token::If if expected.has("when") => "a guard follows `when`".to_owned(),
        _ if expected.has("when") && text[before.len()..span.range().start].contains('\n') => {
            "add `;` at the end of the line before".to_owned()
        }
        Token::Assign if expected.has("==") => "compare with `==`".to_owned(),
        Token::Equal if expected.has("=") => "declare with a single `=`".to_owned(),
        Token::OpenBrace if expected.has("begin") => "blocks are `begin` ... `end`".to_owned(),
        Token::OpenBracket if expected.has("{") => {
            "sets are in braces, like {NEG, ZERO}".to_owned()
        }
        Token::Word if found == "as" && expected.has("&&") => {
            "casts are Java's: `(long) n`".to_owned()
        }
        Token::Colon if text[span.range().end..].starts_with(':') => {
            "names have no `::`; the ends of a type are `MIN` and `MAX`".to_owned()
        }
        Token::Word if found == "and" && expected.has("&&") => "write `&&`".to_owned(),
        Token::Word if found == "or" && expected.has("||") => "write `||`".to_owned(),
        Token::Abstraction | Token::Abstract | Token::Operator | Token::Test
            if expected.has("end") =>
        {
            "an `end` is missing before this".to_owned()
        }
        _ if expected.has("text") && !expected.has("name") => {
            "write `import \"file.basl\";`".to_owned()
        }
        _ => match closest(found, expected.keywords()) {
            Some(keyword) => format!("did you mean `{keyword}`?"),
            None => format!("write {phrase} here"),
        },
    };
    Diagnostic::new(Code::Syntax, format!("expected {phrase}, found {}", quoted(found)))
        .at(span, "unexpected")
        .help(help)
}

/// The terminals that could have come next, as the grammar spells them.
struct Expected<'a>(Vec<&'a str>);

impl<'a> Expected<'a> {
    fn new(terminals: &'a [String]) -> Self {
        let names = terminals.iter().map(|terminal| terminal.trim_matches('"'));
        Self(names.map(|name| if name == "=initial" { "=" } else { name }).collect())
    }

    fn has(&self, terminal: &str) -> bool {
        self.0.contains(&terminal)
    }

    fn ends_left_side(&self) -> bool {
        self.has("->") && self.has("|") && !self.has("/")
    }

    /// Where a name may stand, so may every keyword but `end`; those are not worth naming.
    fn keywords(&self) -> impl Iterator<Item = &'a str> {
        let is_keyword = |terminal: &&str| {
            terminal.starts_with(char::is_alphabetic)
                && !["name", "number", "character", "text", "cast", "invalid", "modality"]
                    .contains(terminal)
                && (!self.has("name") || *terminal == "end")
        };
        self.0.iter().copied().filter(is_keyword)
    }

    fn phrase(&self) -> String {
        let mut phrases = Vec::new();
        if self.has("process") {
            return "a declaration or a rule".to_owned();
        } else if self.has("predicate") {
            return list(CLAIMS.map(|(word, _)| quoted(word)), "or");
        } else if self.has("accept") {
            return "`start`, `accept`, a state or `end`".to_owned();
        } else if self.has("-") && !self.has("+") && !self.has("|") {
            return "`-[` or `,`".to_owned();
        } else if self.has("<>") {
            return "a predicate's name, or a formula".to_owned();
        } else if self.has("number") && !self.has("(") {
            let points = "a line's number, `entry`, `return` or `call(NAME)`";
            return if self.has("name") { points } else { "a number" }.to_owned();
        } else if self.has("active") {
            phrases.push("a term".to_owned());
        } else if self.has("number") {
            phrases.push("an expression".to_owned());
        } else if self.has("name") {
            phrases.push("a name".to_owned());
        }
        if self.has("text") && !self.has("number") {
            phrases.push("a path in double quotes".to_owned());
        }
        if self.has("/") {
            phrases.push("an operator".to_owned());
        }
        if self.has("|") && !self.has("/") {
            phrases.extend([".", "||"].map(quoted));
        }
        let punctuation = ["->", "=", ":", ",", ";", "(", ")", "{", "}", "]"];
        let is_implied = |symbol: &str| symbol == "(" && (self.has("number") || self.has("|"));
        let symbols = punctuation.into_iter().filter(|s| self.has(s) && !is_implied(s));
        match self.has("TOKENS") && !self.has("name") {
            true => phrases.push("a member such as `TOKENS` or `operator`, or `end`".to_owned()),
            false => phrases.extend(symbols.chain(self.keywords()).map(quoted)),
        }
        if phrases.is_empty() { "the end of the file".to_owned() } else { list(phrases, "or") }
    }
}
