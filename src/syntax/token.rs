//! The words and symbols of the language.

use logos::FilterResult;
use unicode_ident::{is_xid_continue, is_xid_start};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum LexError {
    #[default]
    Stray,
    OpenComment,
}

#[allow(clippy::all, unused)]
mod generated {
    use super::{LexError, block_comment, word};

    include!("../../grammar/lexer.rs");
}

pub(crate) use generated::Token;

/// The rest of a word. As a pattern, Unicode's identifiers would be most of the lexer.
fn word(lexer: &mut logos::Lexer<Token>) -> Result<Token, LexError> {
    if !lexer.slice().starts_with(|first| first == '_' || is_xid_start(first)) {
        return Err(LexError::Stray);
    }
    let rest = lexer.remainder();
    lexer.bump(rest.find(|next| !is_xid_continue(next)).unwrap_or(rest.len()));
    Ok(match lexer.slice() {
        "abstraction" => Token::Abstraction,
        "extends" => Token::Extends,
        "begin" => Token::Begin,
        "end" => Token::End,
        "abstract" => Token::Abstract,
        "operator" => Token::Operator,
        "test" => Token::Test,
        "TOKENS" => Token::Tokens,
        "DEFAULT" => Token::Default,
        "ONE2ONE" => Token::OneToOne,
        "_" => Token::Underscore,
        _ => Token::Word,
    })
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
