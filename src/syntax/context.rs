//! Tells a keyword from a name, and a cast from a parenthesis, by the tokens around it.
//!
//! No word is reserved, so a new keyword never breaks a file that uses it as a name.

use super::Dialect;
use super::token::Token::{self, *};

const STATEMENTS: [(&str, Token); 10] = [
    ("domain", Domain),
    ("function", Function),
    ("operation", Operation),
    ("convert", Convert),
    ("values", Values),
    ("method", Method),
    ("model", Model),
    ("field", Field),
    ("constructor", Constructor),
    ("import", Import),
];
const CONDITIONS: [(&str, Token); 2] = [("require", Require), ("invariant", Invariant)];
const CLAUSES: [(&str, Token); 5] =
    [("for", For), ("in", In), ("if", If), ("choose", Choose), ("where", Where)];
/// What begins a line of a block, or a section of a domain.
const LINES: [(&str, Token); 3] = [("let", Let), ("for", For), ("if", If)];
const EXITS: [(&str, Token); 2] = [("return", Return), ("throw", Throw)];
/// What begins a statement of a rewrite system that is no rule.
pub(super) const DECLARATIONS: [(&str, Token); 8] = [
    ("action", Action),
    ("process", Process),
    ("set", Set),
    ("init", Init),
    ("bad", Bad),
    ("type", Type),
    ("enum", Enum),
    ("var", Var),
];
const RESTRICTIONS: [(&str, Token); 5] =
    [("for", For), ("in", In), ("if", If), ("when", When), ("do", Do)];
/// What begins a statement of a `.prop` file.
pub(super) const CLAIMS: [(&str, Token); 5] = [
    ("predicate", Predicate),
    ("property", Property),
    ("bind", Bind),
    ("typestate", Typestate),
    ("accept", Accept),
];
/// Keywords wherever a formula cannot have a name.
const CONNECTIVES: [(&str, Token); 22] = [
    ("U", StrongUntil),
    ("W", WeakUntil),
    ("R", Release),
    ("is", Is),
    ("absent", Absent),
    ("universal", Universal),
    ("exists", Exists),
    ("at", At),
    ("most", Most),
    ("time", Times),
    ("times", Times),
    ("precede", Precedes),
    ("precedes", Precedes),
    ("respond", Responds),
    ("responds", Responds),
    ("to", To),
    ("globally", Globally),
    ("before", Before),
    ("after", After),
    ("between", Between),
    ("and", And),
    ("until", Until),
];
/// As in Java, only these make `(x) -1` a cast.
fn is_primitive(name: &str) -> bool {
    let width = name.strip_prefix(['i', 'u']).and_then(|digits| digits.parse::<u8>().ok());
    width.is_some()
        || "byte short char int long float double integral f32 f64"
            .split(' ')
            .any(|known| known == name)
}

fn lookup(table: &[(&str, Token)], word: &str) -> Option<Token> {
    table.iter().find(|(known, _)| *known == word).map(|&(_, token)| token)
}

/// The kind of statement that the lexer is in, in a `.spad` or `.prop` file.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Mode {
    /// In a rule or a declaration.
    #[default]
    Rule,
    Set,
    /// In a `var`, before its `=`.
    Variable,
    Predicate,
    Formula,
    /// In a typestate, before its `begin` and after it.
    Heading,
    Transitions,
    /// In an abstraction or a model, within this many blocks.
    Definition(usize),
}

impl Mode {
    pub fn is_in_definition(self) -> bool {
        matches!(self, Self::Definition(_))
    }

    /// [`classify`], for a file that is no library.
    pub fn classify<'a>(
        &mut self,
        dialect: Dialect,
        token: Token,
        text: &str,
        previous: Option<Token>,
        ahead: impl Iterator<Item = (Token, &'a str)> + Clone,
    ) -> Token {
        let token = match *self {
            Self::Definition(_) => classify(token, text, previous, ahead.clone()),
            Self::Variable if token == Assign => Initially,
            Self::Predicate => in_predicate(token, text, previous, ahead.clone()),
            Self::Formula if is_spelt_as_a_word(token) => in_formula(text, previous, ahead.clone()),
            Self::Heading if is_spelt_as_a_word(token) => in_heading(text, previous),
            Self::Transitions if is_spelt_as_a_word(token) => {
                in_transitions(text, previous, ahead.clone().next().map(|(next, _)| next))
            }
            _ if is_spelt_as_a_word(token) => self.word(dialect, text, previous, ahead.clone()),
            _ => token,
        };
        let opens_block = || {
            let next = ahead.clone().next();
            !is_name_of_end(previous.filter(|&token| token == Comma || token == Arrow), next)
                && !matches!(next, Some((Semicolon | CloseBrace | CloseParen, _)))
        };
        *self = match (*self, token) {
            (Self::Definition(blocks), Begin) if opens_block() => Self::Definition(blocks + 1),
            (Self::Definition(blocks @ 2..), End) => Self::Definition(blocks - 1),
            (Self::Definition(0) | Self::Set | Self::Predicate | Self::Formula, Semicolon)
            | (Self::Heading | Self::Variable, Semicolon)
            | (Self::Variable, Initially)
            | (Self::Definition(_) | Self::Transitions, End) => Self::Rule,
            (Self::Rule, Var) => Self::Variable,
            (Self::Rule, Typestate) => Self::Heading,
            (Self::Heading, Begin) => Self::Transitions,
            (Self::Rule, Predicate) => Self::Predicate,
            (Self::Rule, Property) => Self::Formula,
            (Self::Rule, Abstraction | Model) => Self::Definition(0),
            (Self::Rule, Set | Init | Bad) => Self::Set,
            (mode, _) => mode,
        };
        token
    }

    fn word<'a>(
        self,
        dialect: Dialect,
        word: &str,
        previous: Option<Token>,
        ahead: impl Iterator<Item = (Token, &'a str)> + Clone,
    ) -> Token {
        let next = || ahead.clone().next().map_or(Invalid, |(next, _)| next);
        let starts_statement = matches!(previous, None | Some(Semicolon | End | CloseBrace));
        let opener = match word {
            _ if !starts_statement => None,
            "abstraction" => Some(Abstraction),
            "model" => Some(Model),
            "import" => Some(Import),
            _ if dialect == Dialect::Properties => lookup(&CLAIMS, word),
            _ => lookup(&DECLARATIONS, word),
        };
        // `init (A || B);` has no arrow, and `init(n) -> A;` has one.
        let is_rule =
            || ahead.clone().map(|(next, _)| next).find(|t| matches!(t, Arrow | Semicolon));
        let is_opened = |_: &Token| match next() {
            OpenParen => word == "init" && is_rule() != Some(Arrow),
            next => is_spelt_as_a_word(next) || matches!(next, Text | Number | Underscore),
        };
        // `P* when x` has a keyword, and `2 * when` a name.
        let follows_star = || previous == Some(Star) && next().begins_operand();
        let follows_operand = previous.is_some_and(|t| t.ends_operand() || t == Underscore)
            || self == Self::Set && follows_star();
        let is_active = word == "active" && self == Self::Set && next() == OpenParen;
        (opener.filter(is_opened))
            .or(lookup(&RESTRICTIONS, word).filter(|_| follows_operand))
            .unwrap_or(if is_active { Active } else { Word })
    }
}

fn in_predicate<'a>(
    token: Token,
    text: &str,
    previous: Option<Token>,
    mut ahead: impl Iterator<Item = (Token, &'a str)>,
) -> Token {
    let is_place = |(next, _)| is_spelt_as_a_word(next) || next == Text;
    match token {
        OpenBracket => Index,
        Dot if matches!(previous, Some(CloseParen | CloseBracket)) => Select,
        OpenParen if previous != Some(Word) && is_cast(&mut ahead) => Cast,
        Word if text == "at" && ahead.next().is_some_and(is_place) => At,
        _ if is_spelt_as_a_word(token) => Word,
        _ => token,
    }
}

fn in_formula<'a>(
    word: &str,
    previous: Option<Token>,
    mut ahead: impl Iterator<Item = (Token, &'a str)>,
) -> Token {
    let ends_phrase = |token| {
        matches!(token, Word | Number | CloseParen | Is | Absent | Universal | Exists | At | Times)
    };
    if previous.is_some_and(|token| ends_phrase(token) || token == Responds) {
        return lookup(&CONNECTIVES, word).unwrap_or(Word);
    }
    let (next, after) = (ahead.next(), ahead.next());
    let is_prefix = next.is_some_and(|(token, text)| match lookup(&CONNECTIVES, text) {
        // `ltl R U S` begins with a name, and `ltl precedes S` with a predicate called `ltl`.
        Some(StrongUntil | WeakUntil | Release) => after.is_none_or(|(token, text)| {
            matches!(token, Semicolon | AndAnd | OrOr | Arrow | Less)
                || matches!(text, "U" | "W" | "R")
        }),
        Some(keyword) => word == "ltl" && !matches!(keyword, Is | Exists | Precedes | Responds),
        None => {
            is_spelt_as_a_word(token) || matches!(token, OpenParen | OpenBracket | Bang | Lookalike)
        }
    });
    match word {
        "ltl" if is_prefix && previous == Some(Assign) => Ltl,
        "X" | "next" | "G" | "F" if is_prefix => Modality,
        _ => Word,
    }
}

fn in_heading(word: &str, previous: Option<Token>) -> Token {
    match (previous, word) {
        (Some(Word), "for") => For,
        (Some(Word), "begin") => Begin,
        _ => Word,
    }
}

fn in_transitions(word: &str, previous: Option<Token>, next: Option<Token>) -> Token {
    let starts_statement = matches!(previous, Some(Begin | Semicolon));
    let is_source = matches!(next, Some(Minus | Comma));
    match word {
        "start" if starts_statement && !is_source => Start,
        "accept" if starts_statement && !is_source => Accept,
        "end" if starts_statement && !is_source || previous == Some(Word) => End,
        _ => Word,
    }
}

fn is_spelt_as_a_word(token: Token) -> bool {
    token.is_word() || matches!(token, Begin | End | Extends)
}

/// What `token` is here. `ahead` gives the tokens after it, with their text.
pub(super) fn classify<'a>(
    token: Token,
    text: &str,
    previous: Option<Token>,
    mut ahead: impl Iterator<Item = (Token, &'a str)>,
) -> Token {
    match token {
        End if is_name_of_end(previous, ahead.next()) => Word,
        OpenParen if !matches!(previous, Some(Word | Abstract)) && is_cast(&mut ahead) => Cast,
        Word => keyword(text, previous, || ahead.next().map_or(Invalid, |(next, _)| next))
            .unwrap_or(Word),
        _ => token,
    }
}

/// `end` is a name where it stands beside an operator or inside a bracket. Deciding that here
/// gives the parser a word at which it can always recover.
fn is_name_of_end(previous: Option<Token>, next: Option<(Token, &str)>) -> bool {
    let is_opening = |token: Token| {
        token.is_infix()
            || token.is_prefix()
            || matches!(token, OpenParen | OpenBrace | OpenBracket | Abstraction | Dot | Dots)
            || matches!(token, Operation | Method | Field | Return | Domain | Function | Let)
    };
    previous.is_some_and(is_opening) || next.is_some_and(|(token, _)| token.is_infix())
}

fn keyword(word: &str, previous: Option<Token>, next: impl FnOnce() -> Token) -> Option<Token> {
    let starts_statement = matches!(previous, None | Some(Semicolon | Begin | End | CloseBrace));
    if let Some(keyword) = lookup(&STATEMENTS, word) {
        let next = next();
        (starts_statement && (next.is_word() || matches!(next, Text | End))).then_some(keyword)
    } else if let Some(keyword) = lookup(&CONDITIONS, word) {
        let next = next();
        (starts_statement && (next.begins_operand() || next == Minus)).then_some(keyword)
    } else if let Some(keyword) = lookup(&EXITS, word) {
        let (next, is_placed) =
            (next(), matches!(previous?, Arrow | Comma | OpenBrace | Word | CloseBracket));
        (is_placed && (next.begins_operand() || next == Minus)).then_some(keyword)
    } else if let (Some(Semicolon | Begin | End), Some(keyword)) = (previous, lookup(&LINES, word))
    {
        next().begins_operand().then_some(keyword)
    } else if previous? == Convert {
        (word == "to").then_some(To)
    } else {
        lookup(&CLAUSES, word).filter(|_| previous.is_some_and(Token::ends_operand))
    }
}

fn is_cast<'a>(ahead: &mut impl Iterator<Item = (Token, &'a str)>) -> bool {
    let Some((Word, ty)) = ahead.next() else { return false };
    match (ahead.next(), ahead.next()) {
        (Some((CloseParen, _)), Some((Minus | Plus, _))) => is_primitive(ty),
        (Some((CloseParen, _)), Some((next, text))) => {
            next.begins_operand() && lookup(&CLAUSES, text).is_none()
        }
        _ => false,
    }
}
