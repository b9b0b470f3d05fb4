//! The conversation with an editor, from `initialize` to `exit`.

use crossbeam_channel::{at, never, select};
use gen_lsp_types::{self as lsp, LspNotificationMethod as Method, Uri};
use lsp_server::{Connection, ErrorCode, Message, Notification, RequestId, Response};
use serde_json::{Value, from_value, json};

use super::client::Client;
use super::scheduler::Scheduler;
use super::workspace::{Document, Workspace};
use super::{Fallible, requests};
use crate::driver::Options;

pub(super) fn run(connection: Connection, options: Options) -> Fallible<()> {
    let (id, greeting) = connection.initialize_start()?;
    let about = json!({"name": "basl", "version": env!("CARGO_PKG_VERSION")});
    connection.initialize_finish(
        id,
        json!({"capabilities": requests::capabilities(), "serverInfo": about}),
    )?;
    let client = Client::new(connection.sender, &greeting["capabilities"]);
    let workspace = Workspace {
        folders: folders(&greeting),
        resolves_fixes: client.resolves_fixes,
        options,
        ..Workspace::default()
    };
    let (sender, news) = crossbeam_channel::unbounded();
    let mut scheduler = Scheduler::new(client, workspace, std::env::current_exe()?, sender);
    let messages = connection.receiver;
    let shutdown = loop {
        // Edits that have queued up are all applied before any is checked.
        let message = match messages.try_recv() {
            Ok(message) => message,
            Err(_) => {
                scheduler.catch_up();
                select! {
                    recv(messages) -> message => message.map_err(|_| "the editor has gone without `shutdown`")?,
                    recv(news) -> item => {
                        let (worker, news) = item?;
                        scheduler.hear(worker, news);
                        continue;
                    }
                    recv(scheduler.alarm().map_or_else(never, at)) -> _ => {
                        scheduler.wake();
                        continue;
                    }
                }
            }
        };
        match message {
            Message::Request(request) if request.method == "shutdown" => break request.id,
            Message::Request(request) => scheduler.answer(request),
            Message::Notification(notification) if notification.method == "exit" => {
                return Err("the editor has sent `exit` without `shutdown`".into());
            }
            Message::Notification(notification) => {
                let method = notification.method.clone();
                if let Err(error) = note(&mut scheduler, notification) {
                    scheduler.client.log(format!("cannot read `{method}`: {error}"));
                }
            }
            Message::Response(_) => {}
        }
    };
    scheduler.stop();
    scheduler.client.send(Response::new_ok(shutdown, ()));
    // The messages end with `exit`.
    for message in messages {
        if let Message::Request(request) = message {
            scheduler.client.refuse(
                request.id,
                ErrorCode::InvalidRequest,
                "the server has been shut down",
            );
        }
    }
    Ok(())
}

fn folders(greeting: &Value) -> Vec<Uri> {
    let listed =
        greeting["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    let all = listed.chain([&greeting["rootUri"]]).filter_map(|uri| uri.as_str()?.parse().ok());
    Vec::from_iter(indexmap::IndexSet::<_>::from_iter(all))
}

fn note(scheduler: &mut Scheduler, Notification { method, params }: Notification) -> Fallible<()> {
    match Method::from(&*method) {
        Method::TextDocumentDidOpen => {
            let lsp::TextDocumentItem { uri, language_id, version, text } =
                from_value::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
            let language = language_id.as_str().to_owned();
            let document = Document {
                language,
                version,
                text: text.into(),
                edited_at: 0,
                findings: Vec::new(),
            };
            scheduler.workspace.documents.insert(uri.clone(), document);
            scheduler.edited(uri);
        }
        Method::TextDocumentDidChange => {
            let lsp::DidChangeTextDocumentParams { text_document, content_changes } =
                from_value(params)?;
            let uri = text_document.text_document_identifier.uri;
            let document =
                scheduler.workspace.documents.get_mut(&uri).ok_or("the document is not open")?;
            document.version = text_document.version;
            document.apply(content_changes);
            scheduler.abandon_requests(|_| true, ErrorCode::ContentModified);
            scheduler.edited(uri);
        }
        Method::TextDocumentDidClose => {
            let uri = from_value::<lsp::DidCloseTextDocumentParams>(params)?.text_document.uri;
            scheduler.close(uri);
        }
        Method::WorkspaceDidChangeWorkspaceFolders => {
            let event = from_value::<lsp::DidChangeWorkspaceFoldersParams>(params)?.event;
            scheduler
                .workspace
                .folders
                .retain(|uri| event.removed.iter().all(|folder| folder.uri != *uri));
            scheduler.workspace.folders.extend(event.added.into_iter().map(|folder| folder.uri));
        }
        Method::CancelRequest => {
            let id: RequestId = from_value(params["id"].clone())?;
            scheduler.abandon_requests(|request| request.id == id, ErrorCode::RequestCanceled);
        }
        _ => {}
    }
    Ok(())
}
