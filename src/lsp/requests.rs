//! What an editor may ask. Each answer depends only on the workspace, so a worker can give it too.

use std::panic::{AssertUnwindSafe, catch_unwind};

use gen_lsp_types::{self as lsp, LspRequestMethod as Method};
use lsp_server::{ErrorCode, Request, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::analysis::without_proofs;
use super::places::Places;
use super::workspace::Workspace;
use super::{Fallible, completion, fixes, highlighting, hover, outline, references, rename};
use crate::syntax;

pub(super) fn capabilities() -> Value {
    let legend =
        json!({"tokenTypes": highlighting::TYPES, "tokenModifiers": highlighting::MODIFIERS});
    json!({
        "positionEncoding": lsp::PositionEncodingKind::UTF16,
        "textDocumentSync": {"openClose": true, "change": lsp::TextDocumentSyncKind::Incremental},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "renameProvider": {"prepareProvider": true},
        "completionProvider": {"triggerCharacters": [".", "\""]},
        "codeActionProvider": {"codeActionKinds": [lsp::CodeActionKind::QuickFix], "resolveProvider": true},
        "semanticTokensProvider": {"legend": legend, "full": true},
        "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
    })
}

/// Whether the answer may need the prover, or every file of the workspace.
pub(super) fn is_slow(workspace: &Workspace, request: &Request) -> bool {
    match Method::from(&*request.method) {
        Method::TextDocumentHover | Method::CodeActionResolve => true,
        Method::TextDocumentReferences | Method::TextDocumentRename => true,
        Method::TextDocumentCodeAction => serde_json::from_value(request.params.clone())
            .is_ok_and(|asked| fixes::needs_prover(workspace, &asked)),
        _ => false,
    }
}

pub(super) fn answer(workspace: &Workspace, request: Request) -> Response {
    match Method::from(&*request.method) {
        Method::TextDocumentHover => call(workspace, request, hover::hover),
        Method::TextDocumentDefinition => call(workspace, request, references::definition),
        Method::TextDocumentReferences => call(workspace, request, references::references),
        Method::TextDocumentDocumentHighlight => call(workspace, request, references::highlights),
        Method::TextDocumentDocumentSymbol => call(workspace, request, outline::symbols),
        Method::TextDocumentFormatting => call(workspace, request, format),
        Method::TextDocumentPrepareRename => call(workspace, request, rename::prepare),
        Method::TextDocumentRename => call(workspace, request, rename::rename),
        Method::TextDocumentCompletion => call(workspace, request, completion::complete),
        Method::TextDocumentCodeAction => call(workspace, request, fixes::actions),
        Method::CodeActionResolve => call(workspace, request, fixes::resolve),
        Method::TextDocumentSemanticTokensFull => call(workspace, request, highlighting::tokens),
        _ => {
            let message = format!("basl does not answer `{}`", request.method);
            Response::new_err(request.id, ErrorCode::MethodNotFound as i32, message)
        }
    }
}

fn call<Asked: DeserializeOwned, Answer: Serialize>(
    workspace: &Workspace,
    Request { id, params, .. }: Request,
    handler: fn(&Workspace, Asked) -> Fallible<Answer>,
) -> Response {
    let outcome = serde_json::from_value(params)
        .map(|asked| catch_unwind(AssertUnwindSafe(|| handler(workspace, asked))));
    let (code, message) = match outcome {
        Ok(Ok(Ok(answer))) => return Response::new_ok(id, answer),
        Ok(Ok(Err(refusal))) => (ErrorCode::RequestFailed, refusal.to_string()),
        Ok(Err(_)) => (
            ErrorCode::InternalError,
            "this is a bug in basl; please report it with the file".to_owned(),
        ),
        Err(error) => (ErrorCode::InvalidParams, error.to_string()),
    };
    Response::new_err(id, code as i32, message)
}

/// A file that does not parse is left as it is.
fn format(
    workspace: &Workspace,
    asked: lsp::DocumentFormattingParams,
) -> Fallible<Option<Vec<lsp::TextEdit>>> {
    let path = workspace.path(&asked.text_document.uri);
    let mut compiler = without_proofs(workspace.options(&path));
    let file = compiler.read(&path).map_err(|error| error.message)?;
    let edits = syntax::format(&compiler.sources, file, &mut compiler.diagnostics);
    let places = Places::new(workspace, &compiler.sources);
    Ok(edits.map(|edits| edits.iter().map(|edit| places.edit(edit)).collect()))
}
