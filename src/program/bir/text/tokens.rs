//! Splits the text into lines of tokens, and reads one line.

use logos::Logos;

use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::source::{FileId, Span};

pub(super) type Parsed<T> = Result<T, Diagnostic>;

#[derive(Clone, Copy, Debug, Logos, PartialEq, Eq)]
#[logos(skip r"[ \t\r]+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
pub(super) enum Token {
    #[regex(r"[A-Za-z_$]([A-Za-z0-9_$.#]|\[\]|\.<[a-z]+>)*")]
    Word,
    #[regex(r"`([^`\\\n]|\\[^\n])*`")]
    Name,
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    Text,
    #[regex(r"%([A-Za-z0-9_$#]+|`([^`\\\n]|\\[^\n])*`)")]
    Local,
    #[regex(r"@[A-Za-z0-9_]+")]
    Constant,
    #[regex(r"-?[0-9]([0-9A-Za-z.]|e-)*")]
    Number,
    #[regex(r"[-+*/%&|^<>=(){}\[\],:]|<<|>>|>>>|<=|>=|==|!=|->")]
    Sign,
    #[token("\n")]
    Break,
}

#[derive(Clone, Copy)]
pub(super) struct Lexeme<'a> {
    token: Token,
    text: &'a str,
    span: Span,
}

/// The tokens of a line that have not been read yet.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    rest: &'a [Lexeme<'a>],
    /// The last token that was read, or else the first.
    pub last: Span,
    pub span: Span,
}

pub(super) fn lex(text: &str, file: FileId) -> Parsed<Vec<Lexeme<'_>>> {
    let spanned = Token::lexer(text).spanned().map(|(token, range)| {
        let (spelling, span) = (&text[range.clone()], Span::new(file, range));
        token.map(|token| Lexeme { token, text: spelling, span }).map_err(|()| {
            let message = format!("{} is no token of BIR", quoted(spelling));
            Diagnostic::new(Code::StrayCharacter, message)
                .at(span, "here")
                .help("close a text with `\"`, and put an unusual name in backticks")
        })
    });
    spanned.collect()
}

/// Where the text has something other than comments and spaces.
pub(crate) fn token_ranges(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    Token::lexer(text).spanned().map(|(_, range)| range)
}

pub(super) fn lines<'a>(tokens: &'a [Lexeme<'a>]) -> Vec<Line<'a>> {
    let line = |rest: &'a [Lexeme<'a>]| {
        let (first, last) = (rest.first()?.span, rest.last()?.span);
        Some(Line { rest, last: first, span: first.to(last) })
    };
    tokens.split(|lexeme| lexeme.token == Token::Break).filter_map(line).collect()
}

impl<'a> Line<'a> {
    pub fn peek(&self) -> Option<(Token, &'a str)> {
        self.rest.first().map(|next| (next.token, next.text))
    }

    pub fn is_label(&self) -> bool {
        matches!(self.rest, [Lexeme { token: Token::Word, .. }, Lexeme { text: ":", .. }])
    }

    pub fn take(&mut self, wanted: Token) -> Option<&'a str> {
        let (next, rest) = self.rest.split_first().filter(|(next, _)| next.token == wanted)?;
        (self.rest, self.last) = (rest, next.span);
        Some(next.text)
    }

    /// Reads a keyword or a sign, if it comes next.
    pub fn eat(&mut self, wanted: &str) -> bool {
        self.peek().is_some_and(|(token, text)| text == wanted && self.take(token).is_some())
    }

    pub fn expect(&mut self, wanted: &str) -> Parsed<()> {
        if self.eat(wanted) { Ok(()) } else { Err(self.expected(&quoted(wanted))) }
    }

    /// Reads a token of which `meaning` makes sense.
    pub fn known<T>(&mut self, what: &str, meaning: impl Fn(&str) -> Option<T>) -> Parsed<T> {
        let found = self.peek().and_then(|(token, text)| Some((token, meaning(text)?)));
        let (token, value) = found.ok_or_else(|| self.expected(what))?;
        self.take(token);
        Ok(value)
    }

    pub fn name(&mut self) -> Parsed<String> {
        match self.take(Token::Word) {
            Some(word) => Ok(word.to_owned()),
            None => Ok(String::from_utf16_lossy(&self.quoted(Token::Name, "a name")?)),
        }
    }

    pub fn text(&mut self) -> Parsed<String> {
        Ok(String::from_utf16_lossy(&self.units()?))
    }

    pub fn units(&mut self) -> Parsed<Vec<u16>> {
        self.quoted(Token::Text, "a text in double quotes")
    }

    pub fn local(&mut self) -> Parsed<String> {
        let text =
            &self.take(Token::Local).ok_or_else(|| self.expected("a local, such as `%x`"))?[1..];
        match text.starts_with('`') {
            true => Ok(String::from_utf16_lossy(&self.unescaped(text)?)),
            false => Ok(text.to_owned()),
        }
    }

    fn quoted(&mut self, token: Token, what: &str) -> Parsed<Vec<u16>> {
        let text = self.take(token).ok_or_else(|| self.expected(what))?;
        self.unescaped(text)
    }

    fn unescaped(&self, text: &str) -> Parsed<Vec<u16>> {
        let (mut rest, mut units) = (text[1..text.len() - 1].chars(), Vec::new());
        while let Some(character) = rest.next() {
            let unit = match (character == '\\').then(|| rest.next()).flatten() {
                None => {
                    units.extend(&*character.encode_utf16(&mut [0; 2]));
                    continue;
                }
                Some('n') => Some(u16::from(b'\n')),
                Some(plain @ ('\\' | '"' | '`')) => Some(plain as u16),
                Some('u') => {
                    let digits: String = rest.by_ref().take(4).collect();
                    u16::from_str_radix(&digits, 16).ok().filter(|_| digits.len() == 4)
                }
                Some(_) => None,
            };
            units.push(unit.ok_or_else(|| {
                Diagnostic::new(Code::BadLiteral, "an escape is not known")
                    .at(self.last, "in here")
                    .help(r#"the escapes are \n, \\, \", \` and \u with four hexadecimal digits"#)
            })?);
        }
        Ok(units)
    }

    /// One or more items, with commas between them.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items between two brackets.
    pub fn within<T>(
        &mut self,
        [open, close]: [&str; 2],
        item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        self.expect(open)?;
        if self.eat(close) {
            return Ok(Vec::new());
        }
        let items = self.list(item)?;
        self.expect(close).map(|()| items)
    }

    pub fn finish(&self) -> Parsed<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let (found, span, label) = match self.rest.first() {
            Some(next) => (quoted(next.text), next.span, "here"),
            None => ("the end of the line".to_owned(), self.last, "after this"),
        };
        Diagnostic::new(Code::Syntax, format!("expected {what}, but found {found}"))
            .at(span, label)
            .help("docs/reference/bir.md gives the form of each line")
    }
}
