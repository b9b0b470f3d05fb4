//! The words and symbols of the language.

use logos::{FilterResult, Logos};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum LexError {
    #[default]
    Stray,
    OpenComment,
}

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(error = LexError)]
// Beyond white space: what word processors and web pages leave behind, and the DOS end of file.
#[logos(skip r"[\s\u{200B}\u{FEFF}\x1A]+")]
#[rustfmt::skip]
pub(crate) enum Token {
    /// One of these three goes before the text, and tells the parser the dialect.
    LibraryFile, SystemFile, PropertyFile,

    #[regex(r"//[^\n]*", allow_greedy = true)]
    #[token("/*", block_comment)]
    Comment,

    #[regex(r"[\p{XID_Start}_]\p{XID_Continue}*")]
    Word,
    /// Anything that starts like a number; `literal` says what is wrong with it.
    #[regex(r"\.?[0-9][0-9a-zA-Z_]*|[0-9][0-9_]*\.[0-9a-zA-Z_]*")]
    #[regex(r"([0-9][0-9_]*\.?|\.[0-9])[0-9_]*[eE][+-][0-9][0-9a-zA-Z_]*")]
    Number,
    #[regex(r"'([^'\\\n]|\\[^\n][0-9a-fA-F]{0,4})'")]
    Character,
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    Text,
    /// The `0..` of `0..3`, which must not be read as `0.` and a dot.
    #[regex(r"[0-9][0-9a-zA-Z_]*\.\.")]
    NumberAndDots,

    #[token("abstraction")] Abstraction,
    #[token("extends")] Extends,
    #[token("begin")] Begin,
    #[token("end")] End,
    #[token("abstract")] Abstract,
    #[token("operator")] Operator,
    #[token("test")] Test,
    #[token("TOKENS")] Tokens,
    #[token("DEFAULT")] Default,
    #[token("ONE2ONE")] OneToOne,
    #[token("_", priority = 3)] Underscore,

    // Words that `context` makes keywords where they stand as such.
    Import, Require, Operation, Convert, To, Values, Method, Model, Field, Invariant, Constructor,
    Domain, Function, Let,
    For, In, If, Choose, Where, Return, Throw,
    Action, Process, Set, Init, Bad, Type, Enum, When, Active,
    Predicate, Property, Bind, At, Ltl, Is, Absent, Universal, Exists, Most, Times, Precedes,
    Responds, Globally, Before, After, Between, And, Until, Typestate, Start, Accept,
    /// `<>`, `U`, `W` and `R` in a formula, and a letter that other tools have as a prefix there.
    Eventually, StrongUntil, WeakUntil, Release, Modality,
    /// The `(` of a cast.
    Cast,
    /// In a predicate: a `[`, and a `.` after a bracket.
    Index, Select,

    #[token("[")] OpenBracket,
    #[token("]")] CloseBracket,
    #[token(".")] Dot,
    #[token("..")] Dots,
    #[token("...")] Ellipsis,
    #[token("(")] OpenParen,
    #[token(")")] CloseParen,
    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,
    #[token(",")] Comma,
    #[token(";")] Semicolon,
    #[token(":")] Colon,
    #[token("?")] Question,
    #[token("=")] Assign,
    #[token("->")] Arrow,
    #[token("+")] Plus,
    #[token("-")] Minus,
    #[token("*")] Star,
    #[token("/")] Slash,
    #[token("%")] Percent,
    #[token("&")] Ampersand,
    #[token("|")] Bar,
    #[token("^")] Caret,
    #[token("~")] Tilde,
    #[token("!")] Bang,
    #[token("<<")] ShiftLeft,
    #[token(">>")] ShiftRight,
    #[token(">>>")] ShiftRightUnsigned,
    #[token("==")] Equal,
    #[token("!=")] NotEqual,
    #[token("<")] Less,
    #[token("<=")] LessOrEqual,
    #[token(">")] Greater,
    #[token(">=")] GreaterOrEqual,
    #[token("&&")] AndAnd,
    #[token("||")] OrOr,

    /// Java's `++` and `--`, which must not be read as two signs.
    #[regex(r"\+\+|--")]
    Step,
    /// A typeset or foreign spelling of a symbol; see [`ascii_spelling`].
    #[regex("=>|<>|===|[→⟶⇒↦➔≤⩽≥⩾≠−–—‐‑×∗÷∧∨¬；，]")]
    Lookalike,
    /// Stands for text that the lexer has already reported. No rule accepts it.
    Invalid,
}

fn block_comment(lexer: &mut logos::Lexer<Token>) -> FilterResult<(), LexError> {
    let rest = lexer.remainder();
    let Some(length) = rest.find("*/") else {
        lexer.bump(rest.len());
        return FilterResult::Error(LexError::OpenComment);
    };
    lexer.bump(length + 2);
    FilterResult::Emit(())
}

/// The symbol that a [`Token::Lookalike`] stands for.
pub(super) fn ascii_spelling(lookalike: &str) -> (&'static str, Token) {
    match lookalike {
        "=>" | "→" | "⟶" | "⇒" | "↦" | "➔" => ("->", Token::Arrow),
        "≤" | "⩽" => ("<=", Token::LessOrEqual),
        "≥" | "⩾" => (">=", Token::GreaterOrEqual),
        "≠" | "<>" => ("!=", Token::NotEqual),
        "===" => ("==", Token::Equal),
        "×" | "∗" => ("*", Token::Star),
        "÷" => ("/", Token::Slash),
        "∧" => ("&&", Token::AndAnd),
        "∨" => ("||", Token::OrOr),
        "¬" => ("!", Token::Bang),
        "；" => (";", Token::Semicolon),
        "，" => (",", Token::Comma),
        _ => ("-", Token::Minus),
    }
}

impl Token {
    /// Whether this symbol can join two operands.
    pub(super) fn is_infix(self) -> bool {
        use Token::*;
        matches!(self, Plus | Minus | Star | Slash | Percent | Ampersand | Bar | Caret)
            || matches!(self, ShiftLeft | ShiftRight | ShiftRightUnsigned | AndAnd | OrOr)
            || matches!(self, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
            || matches!(self, Question | Colon | Assign | Arrow | Comma)
    }

    pub(super) fn ends_operand(self) -> bool {
        use Token::*;
        matches!(self, Word | Number | Character | Text | CloseParen | CloseBracket | CloseBrace)
    }

    /// Before `context` has classified it: a name, or a keyword that may be one.
    pub(super) fn is_word(self) -> bool {
        use Token::*;
        matches!(
            self,
            Word | Abstraction | Abstract | Operator | Test | Tokens | Default | OneToOne
        )
    }

    /// Whether this can begin an operand, and cannot join two.
    pub(super) fn begins_operand(self) -> bool {
        use Token::*;
        self.is_word() || matches!(self, Number | Character | Text | OpenParen | Bang | Tilde)
    }

    pub(super) fn is_prefix(self) -> bool {
        matches!(self, Self::Plus | Self::Minus | Self::Bang | Self::Tilde)
    }
}
