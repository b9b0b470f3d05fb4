// The tokens of `.basl`, `.spad` and `.prop` files, for Logos.
// After a change here, `./x generate` rewrites lexer.rs.

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(error = LexError)]
// Beyond white space: what word processors and web pages leave behind, and the DOS end of file.
#[logos(skip r"[\s\u{200B}\u{FEFF}\x1A]+")]
pub(crate) enum Token {
    /// One of these three goes before the text, and tells the parser the dialect.
    LibraryFile, SystemFile, PropertyFile,

    #[regex(r"//[^\n]*", allow_greedy = true)]
    #[token("/*", block_comment)]
    Comment,

    #[regex(r"[a-zA-Z_[^\x00-\x7F]]", word, priority = 0)]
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

    // The words that `word` tells apart.
    Abstraction, Extends, Begin, End, Abstract, Operator, Test, Tokens, Default, OneToOne, Underscore,

    // Words that `context` makes keywords where they stand as such.
    Import, Require, Operation, Convert, To, Values, Method, Model, Field, Invariant, Constructor,
    Domain, Function, Let,
    For, In, If, Choose, Where, Return, Throw,
    Action, Process, Set, Init, Bad, Type, Enum, Var, When, Do, Active,
    Predicate, Property, Bind, At, Ltl, Is, Absent, Universal, Exists, Most, Times, Precedes,
    Responds, Globally, Before, After, Between, And, Until, Typestate, Start, Accept,
    /// `<>`, `U`, `W` and `R` in a formula, and a letter that other tools have as a prefix there.
    Eventually, StrongUntil, WeakUntil, Release, Modality,
    /// The `=` after a shared variable's type, which may be an expression. So no other may precede `=`.
    Initially,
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
