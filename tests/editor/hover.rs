//! What is shown under the pointer, compared with `basl table` and `basl verify`.

use serde_json::json;

use crate::sandbox::Sandbox;
use crate::{CEILING, SAMPLES, SCHOOL_SIGNS, mark, samples, start};

fn hover(sandbox: &Sandbox, name: &str, text: &str, around: &str) -> String {
    let shown = start(sandbox).ask_at("hover", name, &mark(text, around), json!({})).unwrap();
    shown["contents"]["value"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn a_rule_shows_its_cells_and_a_header_its_table_even_if_the_rule_is_wrong() {
    let sandbox = Sandbox::with("plain.basl", include_str!("../../examples/signs.basl"));
    let [lines, grids] = ["--format short", ""]
        .map(|format| sandbox.basl(&format!("table plain.basl {format}")).stdout);
    let cell = lines.lines().find(|line| line.starts_with("Signs.add(POS, POS)")).unwrap();
    let shown = hover(&sandbox, "a.basl", SCHOOL_SIGNS, "(POS, POS) -$> POS");
    assert_eq!(shown, format!("What can really happen:\n```text\n{cell}\n```"));
    let grid = grids.split("\n\n").find(|grid| grid.starts_with("add")).unwrap();
    assert!(hover(&sandbox, "a.basl", SCHOOL_SIGNS, "operator + a$dd").contains(grid));
}

#[test]
fn a_block_shows_its_precision_only_if_it_is_proved() {
    let (sandbox, (name, text)) = (samples(), SAMPLES[1]);
    let lines = sandbox.basl("table elements.basl --format short").expect(0).stdout;
    for (block, around) in [("and", "& an$d"), ("rem", "% r$em"), ("join", "jo$in (a")] {
        let quality = lines
            .lines()
            .find_map(|line| line.strip_prefix(&format!("Nibble.{block}: written, ")))
            .unwrap();
        let shown = hover(&sandbox, name, text, around);
        assert!(
            shown.starts_with(&format!("`{block}` of `Nibble` on `u4` is sound: {quality}.")),
            "{shown}"
        );
    }
    assert_eq!(
        hover(&sandbox, "a.basl", CEILING, "+ a$dd"),
        "`add` of `Ceiling` on `u8` is refuted."
    );
    assert!(hover(&sandbox, "a.basl", CEILING, "t$op =").ends_with("once every block is proved."));
}

#[test]
fn a_name_shows_its_declaration() {
    let sandbox = samples();
    let cases = [
        (
            0,
            "= Si$gn *",
            "```basl\nabstraction Sign extends i8\n```\n\nThree signs, 𝄞 and all.\n\n3 tokens: `MINUS, NIL, PLÜS`",
        ),
        (0, "-> MIN$US;", "Below zero."),
        (0, "operation si$zed", "sized(a, by)"),
        (0, "abstraction Buc$ket", "add: a + b"),
        (0, "(DRY, N$IL)", "Wet.fill(DRY, NIL) -> "),
        (2, "Ran$ge(0", "abstraction Range<N: integer>(lo, hi) extends N"),
        (2, "bad tw$ice", "holds: twice"),
        (3, "= uns$afe is", "predicate unsafe = open && moving;"),
    ];
    for (sample, around, expected) in cases {
        let shown = hover(&sandbox, SAMPLES[sample].0, SAMPLES[sample].1, around);
        assert!(shown.contains(expected), "{around}: {shown}");
    }
    let fenced = hover(&sandbox, "a.basl", "function f(n) = /* ```` */ n;", "function $f");
    assert!(fenced.starts_with("`````basl\n") && fenced.ends_with("\n`````"), "{fenced}");
}

#[test]
fn a_generic_definition_is_shown_on_one_type_and_its_comment_stays_text() {
    let sandbox = Sandbox::new();
    let text = "/// ![an image](a.png) of `x`
        abstraction A<N: number> extends N = Signs begin test < lt begin (NEG, POS) -> TRUE; end end
        domain D<N: machine> extends N begin field most; contains (n) = n <= most; top = D(MAX);
          join (a, b) = D(max(a.most, b.most)); end // No line break follows.";
    let cases = [
        ("-$> TRUE", "A_on_int.lt(NEG, POS) -> TRUE"),
        ("jo$in", "`join` of `D_on_int` on `int` is sound: best."),
        ("abstraction $A", "!\\[an image\\](a.png) of `x`"),
    ];
    for (around, expected) in cases {
        let shown = hover(&sandbox, "a.basl", text, around);
        assert!(shown.contains(expected), "{around}: {shown}");
    }
}
