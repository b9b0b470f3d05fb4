//! The language server, as editors meet it.

#[path = "../support/editor.rs"]
mod editor;
#[path = "../support/mangle.rs"]
mod mangle;
#[path = "../support/sandbox.rs"]
#[allow(dead_code, reason = "the other suites use the rest")]
mod sandbox;
#[path = "../support/seeds.rs"]
mod seeds;

mod clients;
mod completion;
mod diagnostics;
mod fixes;
mod hover;
mod navigation;
mod protocol;
mod rename;

use serde_json::{Value, json};

use editor::{Editor, Published};
use sandbox::Sandbox;

const SCHOOL_SIGNS: &str = include_str!("../../examples/school-signs.basl");
const CEILING: &str = include_str!("../../examples/ceiling.basl");
/// Between them, these have each kind of name.
const SAMPLES: [(&str, &str); 4] = [
    ("tokens.basl", include_str!("samples/tokens.basl")),
    ("elements.basl", include_str!("samples/elements.basl")),
    ("lamps.spad", include_str!("samples/lamps.spad")),
    ("doors.prop", include_str!("samples/doors.prop")),
];

fn start(sandbox: &Sandbox) -> Editor {
    Editor::start(sandbox.basl_command("lsp"), json!({}))
}

fn samples() -> Sandbox {
    let sandbox = Sandbox::new();
    SAMPLES.iter().for_each(|(name, text)| sandbox.write(name, text));
    sandbox
}

impl Editor {
    fn check(&mut self, name: &str, text: &str) -> Published {
        let version = self.open(name, text);
        self.decided(name, version)
    }

    /// Opens a text, and asks about the place of its `$`.
    fn ask_at(
        &mut self,
        method: &str,
        name: &str,
        marked: &str,
        mut params: Value,
    ) -> Result<Value, (i32, String)> {
        let text = marked.replacen('$', "", 1);
        self.open(name, &text);
        params["position"] = editor::position(&text, marked.find('$').expect("a cursor"));
        self.ask(method, name, params)
    }
}

/// The text, with a `$` in the first place that is spelt like `around` without it.
#[track_caller]
fn mark(text: &str, around: &str) -> String {
    let plain = around.replace('$', "");
    assert!(text.contains(&plain), "{plain}");
    text.replacen(&plain, around, 1)
}

/// Each semantic token: its offset, its text, its type and its modifiers.
fn semantic_tokens<'t>(
    editor: &mut Editor,
    name: &str,
    text: &'t str,
) -> Vec<(usize, &'t str, String, u64)> {
    let data = editor.ask("semanticTokens/full", name, json!({})).unwrap()["data"].take();
    let (data, (mut line, mut column)) =
        (serde_json::from_value::<Vec<u64>>(data).unwrap(), (0, 0));
    let types = &editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
    let tokens = data.chunks(5).map(|token| {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        let [start, end] = [column, column + token[2]]
            .map(|at| editor::offset(text, &json!({"line": line, "character": at})));
        (start, &text[start..end], types[token[3] as usize].as_str().unwrap().to_owned(), token[4])
    });
    tokens.collect()
}
