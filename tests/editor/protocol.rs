//! The life of a server, and input that is not as it should be.

use serde_json::{Value, json};

use crate::diagnostics::ENDLESS;
use crate::editor::{self, Editor};
use crate::mangle::mangle;
use crate::sandbox::Sandbox;
use crate::seeds::seeds;
use crate::{SAMPLES, samples, semantic_tokens, start};

const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const REQUEST_CANCELLED: i32 = -32800;
const CONTENT_MODIFIED: i32 = -32801;
const REQUEST_FAILED: i32 = -32803;

#[test]
fn the_exit_code_tells_whether_the_server_was_shut_down() {
    let sandbox = Sandbox::new();
    for is_orderly in [true, false] {
        let mut editor = Editor::start(sandbox.basl_command("lsp --stdio"), json!({}));
        editor.open("a.basl", ENDLESS);
        if is_orderly {
            assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
            assert_eq!(
                editor.ask("documentSymbol", "a.basl", json!({})).unwrap_err().0,
                INVALID_REQUEST
            );
        }
        editor.notify("exit", Value::Null);
        assert_eq!(editor.server.wait().unwrap().code(), Some(i32::from(!is_orderly)));
    }
}

#[test]
fn a_slow_request_is_cancelled_on_demand_or_by_an_edit() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(sandbox.basl_command("lsp --effort 1000000"), json!({}));
    editor.open("a.basl", ENDLESS);
    let position = editor::position(ENDLESS, ENDLESS.find("mul").unwrap());
    let asked = json!({"textDocument": {"uri": editor.uri("a.basl")}, "position": position});
    let ids = [(); 3].map(|()| editor.send_request("textDocument/hover", asked.clone()));
    for id in [ids[2], ids[0]] {
        editor.notify("$/cancelRequest", json!({"id": id}));
        assert_eq!(editor.response(id).unwrap_err().0, REQUEST_CANCELLED);
    }
    editor.replace("a.basl", "");
    assert_eq!(editor.response(ids[1]).unwrap_err().0, CONTENT_MODIFIED);
}

#[test]
fn a_bad_message_is_refused_and_the_server_goes_on() {
    let sandbox = Sandbox::new();
    let mut editor = start(&sandbox);
    assert_eq!(
        editor.request("textDocument/inlayHint", json!({})).unwrap_err().0,
        METHOD_NOT_FOUND
    );
    assert_eq!(
        editor.request("textDocument/hover", json!({"position": 1})).unwrap_err().0,
        INVALID_PARAMS
    );
    assert_eq!(
        editor.ask("documentSymbol", "nowhere.basl", json!({})).unwrap_err().0,
        REQUEST_FAILED
    );
    editor.replace("closed.basl", "");
    editor.wait("window/logMessage", |log| log["message"].as_str().unwrap().contains("not open"));
    editor.open("a.basl", "é𝄞\nx");
    let [within, beyond] = [(0, 2), (u32::MAX, u32::MAX)]
        .map(|(line, character)| json!({"line": line, "character": character}));
    let version =
        editor.change("a.basl", json!([{"range": {"start": beyond, "end": within}, "text": ""}]));
    assert_eq!(
        editor::covered("é", &editor.decided("a.basl", version).diagnostics[0]["range"]),
        "é"
    );
}

#[test]
fn no_request_fails_on_a_damaged_file() {
    let sandbox = samples();
    let mut editor = start(&sandbox);
    for seed in seeds(80) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (name, sample) = SAMPLES[seed as usize % SAMPLES.len()];
        let text = String::from_utf8_lossy(&mangle(
            sample,
            "begin end ( ) { [ . ; \" /* 𝄞 _ = * best with",
            &mut rng,
        ))
        .into_owned();
        editor.open(name, &text);
        semantic_tokens(&mut editor, name, &text);
        let places = Vec::from_iter(text.char_indices().map(|(at, _)| editor::position(&text, at)));
        for method in [
            "completion",
            "completion",
            "completion",
            "definition",
            "documentSymbol",
            "prepareRename",
            "hover",
        ] {
            let outcome =
                editor.ask(method, name, json!({"position": places[rng.usize(..places.len())]}));
            assert!(
                matches!(outcome, Ok(_) | Err((REQUEST_FAILED, _))),
                "{seed} {method}: {outcome:?}"
            );
        }
        editor.close(name);
    }
}
