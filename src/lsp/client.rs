//! What the server tells the editor.

use crossbeam_channel::Sender;
use gen_lsp_types::{
    self as lsp, LspNotificationMethod as Notice, LspRequestMethod as Demand, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Serialize;
use serde_json::{Value, json};

use super::workspace::Document;

/// Without it, a file that is still being proved would look like one that holds.
const VERDICT: &str = "basl/verdict";

pub(super) struct Client {
    sender: Sender<Message>,
    pub resolves_fixes: bool,
    shows_progress: bool,
    /// How many it has been given for progress.
    tokens: i32,
    /// The token of the progress that it is showing.
    progress: Option<i32>,
}

impl Client {
    pub fn new(sender: Sender<Message>, capabilities: &Value) -> Self {
        let resolved = capabilities.pointer("/textDocument/codeAction/resolveSupport/properties");
        let resolves_fixes =
            resolved.and_then(Value::as_array).is_some_and(|all| all.contains(&json!("edit")));
        let shows_progress = capabilities["window"]["workDoneProgress"] == true;
        Self { sender, resolves_fixes, shows_progress, tokens: 0, progress: None }
    }

    /// If the editor has gone, reading from it will tell.
    pub fn send(&self, message: impl Into<Message>) {
        let _ = self.sender.send(message.into());
    }

    fn notify(&self, method: impl Into<String>, params: impl Serialize) {
        self.send(Notification::new(method.into(), params));
    }

    pub fn refuse(&self, id: RequestId, code: ErrorCode, cause: &str) {
        self.send(Response::new_err(id, code as i32, cause.to_owned()));
    }

    pub fn log(&self, message: String) {
        self.notify(
            Notice::WindowLogMessage,
            lsp::LogMessageParams { kind: lsp::MessageType::Error, message },
        );
    }

    /// `verdict` is `None` while the proofs go on.
    pub fn publish(&self, uri: &Uri, document: &Document, verdict: Option<&str>) {
        let diagnostics =
            document.findings.iter().map(|finding| finding.diagnostic.clone()).collect();
        let version = Some(document.version);
        self.notify(
            Notice::TextDocumentPublishDiagnostics,
            lsp::PublishDiagnosticsParams { uri: uri.clone(), version, diagnostics },
        );
        self.notify(
            VERDICT,
            json!({"uri": uri, "version": version, "verdict": verdict.unwrap_or("proving")}),
        );
    }

    pub fn clear(&self, uri: Uri) {
        let nothing = lsp::PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() };
        self.notify(Notice::TextDocumentPublishDiagnostics, nothing);
    }

    pub fn show_progress(&mut self, is_proving: bool) {
        if let Some(token) = self.progress.take_if(|_| !is_proving) {
            self.notify(Notice::Progress, json!({"token": token, "value": {"kind": "end"}}));
        } else if is_proving && self.shows_progress && self.progress.is_none() {
            self.tokens += 1;
            let (token, method) =
                (*self.progress.insert(self.tokens), Demand::WindowWorkDoneProgressCreate);
            self.send(Request::new(token.into(), method.into(), json!({"token": token})));
            self.notify(
                Notice::Progress,
                json!({"token": token, "value": {"kind": "begin", "title": "Proving"}}),
            );
        }
    }
}
