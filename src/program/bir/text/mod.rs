//! The text form of a model, which prints and parses back.

mod commands;
mod declarations;
mod formulas;
mod implied;
mod print;
mod tokens;

pub(crate) use declarations::parse;
pub(crate) use print::{Names, Spelt, write_code};
pub(crate) use tokens::token_ranges;

/// The newest version of the format, which is the one that is written.
const VERSION: i32 = 1;

#[cfg(test)]
mod tests {
    use crate::program::bir::parsed;

    const MODEL: &str = r#"property lost
record Cell label "{n}"
  field n: long volatile shown
  field cache: ref synthetic
array Chars of char
global `a b`: double library = 0x7ff8000000000000D
const @0 mutable = Cell {Cell.n = -1L}
const @1 = Chars "\u00e9\n\""
method get
  on Cell -> Cell.make
proc Cell.make(%self: ref) atomic trusted acquire constructor receiver
    return
proc main() in "Main.x"
  local %n: int, %1: ref
  line 3
  catch %1: Cell -> L3
    %n = choose(0, 2)
    switch %n {0 -> L2} else L3
L2:
    doubt "why"
L3:
    return"#;

    #[test]
    fn every_line_is_printed_as_it_was_read() {
        let printed = parsed(MODEL).unwrap().to_string();
        let lines: Vec<_> = printed.lines().filter(|line| !line.is_empty()).collect();
        assert_eq!(lines[2..lines.len() - 1].join("\n"), MODEL);
    }

    #[test]
    fn names_imply_attributes_whose_words_are_not_printed() {
        let declarations = "global java.A$B.x: int\nglobal A.x$1: int\n\
            proc A.<init>#2(%this: ref)\nreturn\nproc main()\nreturn";
        let model = parsed(declarations).unwrap();
        let globals = model.globals.iter().map(|global| (global.is_library, global.is_synthetic));
        assert!(globals.eq([(true, false), (false, true)]));
        let roles =
            model.procedures.iter().map(|called| (called.is_constructor, called.has_receiver));
        assert!(roles.eq([(true, true), (false, false)]));
        let words = ["library", "synthetic", "constructor", "receiver"];
        assert!(!words.iter().any(|word| model.to_string().contains(word)));
    }
}
