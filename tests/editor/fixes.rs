//! Quick fixes and formatting, compared with `basl fix` and `basl fmt`.

use serde_json::{Value, json};

use crate::editor::{Editor, apply};
use crate::sandbox::Sandbox;
use crate::{CEILING, SAMPLES, SCHOOL_SIGNS, start};

fn actions(editor: &mut Editor, text: &str) -> Vec<Value> {
    let found = editor.check("a.basl", text).diagnostics.remove(0);
    let asked = json!({"range": found["range"], "context": {"diagnostics": [found]}});
    serde_json::from_value(editor.ask("codeAction", "a.basl", asked).unwrap()).unwrap()
}

fn after(command: &str, name: &str, text: &str) -> String {
    let sandbox = Sandbox::with(name, text);
    sandbox.basl(&format!("{command} {name}")).expect(0);
    sandbox.read(name)
}

#[test]
fn the_fix_of_a_rule_is_that_of_the_command() {
    let sandbox = Sandbox::new();
    let mut editor = start(&sandbox);
    let two = SCHOOL_SIGNS
        .replace("(POS, POS) -> POS;", "/* 𝄞 */ (POS, POS) -> POS;\n        (NEG, x) -> x;");
    for (text, count) in [(SCHOOL_SIGNS.to_owned(), 1), (two.replace('\n', "\r\n"), 2), (two, 2)] {
        let actions = actions(&mut editor, &text);
        assert_eq!(actions.len(), count);
        assert_eq!(actions[0]["title"], "Fix the rule: write `(POS, POS) -> {NEG, POS};`");
        let fixed = apply(&text, &actions[count - 1]["edit"]["changes"][editor.uri("a.basl")]);
        assert_eq!(fixed, after("fix", "a.basl", &text));
        assert_eq!(editor.check("a.basl", &fixed).verdict, "holds");
    }
}

#[test]
fn the_fix_of_a_block_is_that_of_the_command_whenever_it_is_asked_for() {
    let (sandbox, expected) = (Sandbox::new(), after("fix", "a.basl", CEILING));
    let lazy =
        json!({"textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}}}});
    let mut editor = Editor::start(sandbox.basl_command("lsp"), lazy);
    let action = actions(&mut editor, CEILING).remove(0);
    assert!(action["edit"].is_null());
    let resolved = editor.request("codeAction/resolve", action.clone()).unwrap();
    assert_eq!(apply(CEILING, &resolved["edit"]["changes"][editor.uri("a.basl")]), expected);
    editor.replace("a.basl", &format!("\n{CEILING}"));
    assert!(editor.request("codeAction/resolve", action).unwrap_err().1.contains("has changed"));
    assert_eq!(actions(&mut start(&sandbox), CEILING)[0]["edit"], resolved["edit"]);
}

#[test]
fn formatting_is_that_of_the_command() {
    let sandbox = Sandbox::new();
    let mut editor = start(&sandbox);
    let options = json!({"options": {"tabSize": 4, "insertSpaces": true}});
    for (name, text) in SAMPLES {
        let untidy =
            text.replace("\n  ", " \n").replace(", ", ",").replace(";\n\n", "; // é𝄞  \n\n\n\n");
        for text in [untidy.replace('\n', "\r\n"), format!("\u{feff}  {untidy}"), untidy] {
            editor.open(name, &text);
            let formatted = apply(&text, &editor.ask("formatting", name, options.clone()).unwrap());
            assert_ne!(formatted, text);
            assert_eq!(formatted, after("fmt", name, &text));
        }
    }
    editor.open("a.basl", "abstraction   A begin");
    assert_eq!(editor.ask("formatting", "a.basl", options), Ok(Value::Null));
}
