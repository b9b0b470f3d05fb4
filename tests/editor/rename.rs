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
    sandbox.write("product.basl", "import \"elements.basl\";\ndomain P extends u4 = Base * Constant begin rank (a) = a.base.floor; widen (a, b) = T; end");
    let mut editor = start(&sandbox);
    let cases = [
        (0, "NI$L,", "two words", "is no name"),
        (0, "NI$L,", "MINUS", "would then have an error: the token `MINUS` is given twice"),
        // The variable would be taken for the token, and the rule would still be true.
        (0, "(NIL, $x)", "MINUS", "would change what a name means"),
        // It would hide the one that `lamps.spad` uses.
        (0, "abstraction St$eps", "Range", "lamps.spad"),
        (0, "abstraction W$et", "Moist", "mend the syntax errors"),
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
