//! Renaming, compared with what the command makes of the files before and after.

use serde_json::json;

use crate::editor::{self, Editor, apply};
use crate::sandbox::Sandbox;
use crate::{SAMPLES, mark, samples, semantic_tokens, start};

const DECLARATION: u64 = 1;

fn meaning(sandbox: &Sandbox) -> String {
    let commands = [
        "table tokens.basl --format short",
        "check elements.basl doors.prop",
        "verify lamps.spad --format short",
    ];
    commands.map(|command| sandbox.basl(command).expect(0).stdout).concat()
}

#[test]
fn every_name_can_be_renamed_and_nothing_else_changes() {
    let sandbox = samples();
    let (mut editor, before, mut count) = (start(&sandbox), meaning(&sandbox), 0);
    for (name, _) in SAMPLES {
        let text = sandbox.read(name);
        let declared = semantic_tokens(&mut editor, name, &text)
            .into_iter()
            .filter(|&(.., modifiers)| modifiers & DECLARATION != 0);
        for position in 0..declared.count() {
            let text = sandbox.read(name);
            let mut declared = semantic_tokens(&mut editor, name, &text)
                .into_iter()
                .filter(|&(.., modifiers)| modifiers & DECLARATION != 0);
            let (start, old, ..) = declared.nth(position).unwrap();
            count += 1;
            let asked = json!({"position": editor::position(&text, start), "newName": format!("{old}ǂ{count}ǂ")});
            let edit = editor
                .ask("rename", name, asked)
                .unwrap_or_else(|refusal| panic!("{old}: {refusal:?}"));
            for (uri, edits) in edit["changes"].as_object().unwrap() {
                let path = Editor::path(&json!(uri));
                std::fs::write(&path, apply(&std::fs::read_to_string(&path).unwrap(), edits))
                    .unwrap();
            }
        }
    }
    assert!(count > 70);
    let after = meaning(&sandbox);
    assert_eq!(String::from_iter(after.split('ǂ').step_by(2)), before);
}

#[test]
fn a_rename_that_would_do_harm_is_refused() {
    let sandbox = samples();
    sandbox.write("broken.basl", "import \"tokens.basl\";\nabstraction Damp extends = Wet;");
    sandbox.write(
        "product.basl",
        "import \"elements.basl\";\ndomain P extends u4 = Base * Constant \
        begin rank (a) = a.base.floor; widen (a, b) = T; end",
    );
    sandbox.write(
        "latin.basl",
        b"import \"tokens.basl\"; /* \xe9\xbb */ function f(n) = isSmall(n, 1);",
    );
    sandbox.write(
        "lost.basl",
        "import \"nowhere.basl\"; import \"tokens.basl\"; function f(n) = uncalled(n);",
    );
    let mut editor = start(&sandbox);
    let cases = [
        (0, "NI$L,", "two words", "is no name"),
        (0, "NI$L,", "MINUS", "would then have an error: the token `MINUS` is given twice"),
        // The variable would be taken for the token, and the rule would still be true.
        (0, "(NIL, $x)", "MINUS", "would change what a name means"),
        // It would hide the one that `lamps.spad` uses.
        (0, "abstraction St$eps", "Range", "lamps.spad"),
        (0, "abstraction W$et", "Moist", "mend the errors"),
        (0, "function unca$lled", "unused", "lost.basl"),
        (0, "function isSm$all", "isLess", "not in UTF-8"),
        (0, "+ a$dd", "plus", "not a name that these files declare"),
        (1, "domain Ba$se", "Low", "product.basl"),
        (2, "Ran$ge", "Span", "standard library"),
        (3, "predicate op$en", "speed", "would then have an error"),
    ];
    for (sample, around, new_name, expected) in cases {
        let (name, text) = SAMPLES[sample];
        let outcome =
            editor.ask_at("rename", name, &mark(text, around), json!({"newName": new_name}));
        assert!(
            outcome.as_ref().is_err_and(|(_, cause)| cause.contains(expected)),
            "{around}: {outcome:?}"
        );
    }
}

#[test]
fn a_library_outside_the_workspace_is_left_alone() {
    let (sandbox, library) = (Sandbox::new(), samples());
    let mut command = sandbox.basl_command("lsp -I");
    command.arg(library.path(""));
    let mut editor = Editor::start(command, json!({}));
    let marked = "import \"tokens.basl\"; abstraction $A extends i8 = Sign;";
    let range = editor.ask_at("prepareRename", "a.basl", marked, json!({})).unwrap();
    assert_eq!(editor::covered(&marked.replace('$', ""), &range), "A");
    let refusal = editor.ask_at(
        "prepareRename",
        "a.basl",
        &mark(&marked.replace('$', ""), "= Si$gn"),
        json!({}),
    );
    assert!(refusal.unwrap_err().1.contains("outside the workspace"));
}

#[test]
fn names_that_are_spelt_alike_are_told_apart_and_overrides_are_kept() {
    // Each `X` is the name that is renamed, each `Y` another that is spelt the same, and `Z` the new name.
    let cases = [
        (
            "a.spad",
            "abstraction Up extends i8 = Signs begin operation $X(a) = a; end
             abstraction Down extends i8 = Signs begin operation Y(a) = a; operation Z(a) = -a; end
             process P(Up), Q(Down); P(n) -> P(X(n)); Q(n) -> Q(Y(Y(n))); init P(X(POS));",
        ),
        (
            "a.spad",
            "abstraction A extends i8 begin TOKENS = {LO, $X}; abstract (n) begin n < 0 -> LO; _ -> X; end
               operation pick(a, s: B) = s; end
             abstraction B extends i8 begin TOKENS = {Z, Y}; abstract (n) begin n < 0 -> Z; _ -> Y; end end
             process P(A); P(c) -> P(pick(c, Y)) when pick(X, Y) == X; init P(X);",
        ),
        (
            "a.basl",
            "domain D<N: machine> extends N begin field hi; function X(n) = n;
               contains (n) = n <= hi; top = D(MAX); abstract (n) = D(X(n)); end
             domain E<N: machine> extends N = D begin function $X(n) = MAX; end
             domain F<N: machine> extends N = Interval begin function Y(n) = n; end",
        ),
        (
            "a.basl",
            "model M begin field n: integral; method X() begin _ -> return; end end
             model K extends M begin method $X() begin _ -> n = 1; end end
             abstraction A extends K = Point begin method X begin POINT -> POINT; end end",
        ),
        (
            "a.basl",
            "function get(a) = a.X;
             domain D extends u8 begin field Y; contains (n) = n <= Y; top = D(MAX); end
             domain E extends u8 begin field $X; contains (n) = n <= X; top = E(MAX); meet (a, b) = E(get(a)); end",
        ),
        (
            "a.basl",
            "abstraction Low extends int begin TOKENS = {$X, HI}; abstract (n) begin n < 0 -> X; _ -> HI; end end
             abstraction F extends List = Emptiness begin values int = Low; end
             abstraction P extends List = F * Contains
               begin method get begin (_, X) -> throw IndexOutOfBoundsException; end end",
        ),
    ];
    let sandbox = Sandbox::new();
    let mut editor = start(&sandbox);
    for (name, template) in cases {
        let spelt = |renamed: &str| {
            let words = template.split_inclusive(|letter: char| !letter.is_alphanumeric());
            let word = |word: &str| match word
                .split_at(word.trim_end_matches(|letter: char| !letter.is_alphanumeric()).len())
            {
                ("X", rest) => format!("{renamed}{rest}"),
                ("Y", rest) => format!("Old{rest}"),
                _ => word.to_owned(),
            };
            String::from_iter(words.map(word))
        };
        let edit =
            editor.ask_at("rename", name, &spelt("Old"), json!({"newName": "Z"})).expect(template);
        let renamed = apply(&spelt("Old").replace('$', ""), &edit["changes"][editor.uri(name)]);
        assert_eq!(renamed, spelt("Z").replace('$', ""));
    }
}
