//! The server's loop: it keeps the documents, checks their types, and decides what the workers do.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crossbeam_channel::{Sender, after, at, never, select};
use gen_lsp_types::{self as lsp, LspNotificationMethod as Method, Uri};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, from_value, json};

use super::client::Client;
use super::findings::{self, Finding, Report};
use super::imports::Imports;
use super::worker::{Job, News, Worker, WorkerId};
use super::workspace::{Document, Workspace};
use super::{Fallible, requests};
use crate::base::diagnostic::{Diagnostic, Verdict};
use crate::driver::Options;

/// For this long the old underlines stay, so that they do not flicker while the proofs are quick.
const GRACE: Duration = Duration::from_millis(100);
/// How often the imports are compared with the disk.
const POLLING_INTERVAL: Duration = Duration::from_secs(1);
/// How many slow requests are worked on at once.
const MOST_ANSWERING: usize = 2;

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Edited,
    Unproved,
    Decided,
}

#[derive(Default)]
struct Status {
    stage: Stage,
    /// `None` until they are known.
    imports: Option<Imports>,
    has_type_errors: bool,
    /// When the editor is told what is known, if the verdict has not come by then.
    due: Option<Instant>,
}

struct Server {
    client: Client,
    program: PathBuf,
    workspace: Workspace,
    statuses: HashMap<Uri, Status>,
    /// The document that was edited last is proved first.
    last_edited: Option<Uri>,
    waiting: VecDeque<Request>,
    workers: BTreeMap<WorkerId, Worker>,
    next_worker: WorkerId,
    news: Sender<(WorkerId, News)>,
}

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
    let (statuses, last_edited, waiting, workers, next_worker) = Default::default();
    let program = std::env::current_exe()?;
    let mut server = Server {
        client,
        program,
        workspace,
        statuses,
        last_edited,
        waiting,
        workers,
        next_worker,
        news: sender,
    };
    let messages = connection.receiver;
    loop {
        // Edits that have queued up are all applied before any is checked.
        let message = match messages.try_recv() {
            Ok(message) => message,
            Err(_) => {
                server.catch_up();
                let due = server.statuses.values().filter_map(|status| status.due).min();
                let has_imports =
                    |status: &Status| status.imports.as_ref().is_none_or(|all| !all.is_empty());
                let poll = server.statuses.values().any(has_imports).then_some(POLLING_INTERVAL);
                select! {
                    recv(messages) -> message => message.map_err(|_| "the editor has gone without `shutdown`")?,
                    recv(news) -> item => {
                        let (worker, news) = item?;
                        server.hear(worker, news);
                        continue;
                    }
                    recv(due.map_or_else(never, at)) -> _ => continue,
                    recv(poll.map_or_else(never, after)) -> _ => {
                        server.forget_each(|imports| imports.is_none());
                        continue;
                    }
                }
            }
        };
        match message {
            Message::Request(request) if request.method == "shutdown" => {
                server.abandon_requests(|_| true, ErrorCode::RequestCanceled);
                server.workers.clear();
                server.client.send(Response::new_ok(request.id, ()));
                return server.await_exit(messages.iter());
            }
            Message::Request(request) => server.answer(request),
            Message::Notification(notification) if notification.method == "exit" => {
                return Err("the editor has sent `exit` without `shutdown`".into());
            }
            Message::Notification(notification) => {
                let method = notification.method.clone();
                if let Err(error) = server.note(notification) {
                    server.client.log(format!("cannot read `{method}`: {error}"));
                }
            }
            Message::Response(_) => {}
        }
    }
}

fn folders(greeting: &Value) -> Vec<Uri> {
    let listed =
        greeting["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    listed
        .chain([&greeting["rootUri"]])
        .filter_map(|uri| uri.as_str()?.parse().ok())
        .collect::<indexmap::IndexSet<_>>()
        .into_iter()
        .collect()
}

impl Server {
    fn await_exit(&self, messages: impl Iterator<Item = Message>) -> Fallible<()> {
        for message in messages {
            if let Message::Request(request) = message {
                self.client.refuse(
                    request.id,
                    ErrorCode::InvalidRequest,
                    "the server has been shut down",
                );
            }
        }
        Ok(())
    }

    fn answer(&mut self, request: Request) {
        match requests::is_slow(&self.workspace, &request) {
            true => self.waiting.push_back(request),
            false => self.client.send(requests::answer(&self.workspace, request)),
        }
        self.catch_up();
    }

    fn note(&mut self, Notification { method, params }: Notification) -> Fallible<()> {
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
                self.workspace.documents.insert(uri.clone(), document);
                self.edited(uri);
            }
            Method::TextDocumentDidChange => {
                let lsp::DidChangeTextDocumentParams { text_document, content_changes } =
                    from_value(params)?;
                let uri = text_document.text_document_identifier.uri;
                let document =
                    self.workspace.documents.get_mut(&uri).ok_or("the document is not open")?;
                document.version = text_document.version;
                document.apply(content_changes);
                self.abandon_requests(|_| true, ErrorCode::ContentModified);
                self.edited(uri);
            }
            Method::TextDocumentDidClose => {
                let uri = from_value::<lsp::DidCloseTextDocumentParams>(params)?.text_document.uri;
                self.forget(&uri);
                self.workspace.documents.remove(&uri);
                self.statuses.remove(&uri);
                self.client.clear(uri);
            }
            Method::WorkspaceDidChangeWorkspaceFolders => {
                let event = from_value::<lsp::DidChangeWorkspaceFoldersParams>(params)?.event;
                self.workspace
                    .folders
                    .retain(|uri| event.removed.iter().all(|folder| folder.uri != *uri));
                self.workspace.folders.extend(event.added.into_iter().map(|folder| folder.uri));
            }
            Method::CancelRequest => {
                let id: RequestId = from_value(params["id"].clone())?;
                self.abandon_requests(|request| request.id == id, ErrorCode::RequestCanceled);
            }
            _ => {}
        }
        Ok(())
    }

    fn edited(&mut self, uri: Uri) {
        // The copies of the standard library are only for reading.
        if !self.workspace.is_standard(&self.workspace.path(&uri)) {
            self.forget(&uri);
            self.last_edited = Some(uri);
        }
    }

    fn forget_each(&mut self, is_chosen: impl Fn(Option<&Imports>) -> bool) {
        let all = self.statuses.iter();
        let chosen = all.filter(|(_, status)| is_chosen(status.imports.as_ref()));
        Vec::from_iter(chosen.map(|(uri, _)| uri.clone())).iter().for_each(|uri| self.forget(uri));
    }

    /// What is known of a document no longer counts, so its proof is stopped.
    fn forget(&mut self, uri: &Uri) {
        self.statuses.entry(uri.clone()).or_default().stage = Stage::Edited;
        self.workers
            .retain(|_, worker| !matches!(&worker.job, Job::Prove(proved) if proved == uri));
    }

    fn abandon_requests(&mut self, is_chosen: impl Fn(&Request) -> bool, code: ErrorCode) {
        let stays = |request: &Request| {
            if is_chosen(request) {
                self.client.refuse(request.id.clone(), code, "the answer is no longer wanted");
            }
            !is_chosen(request)
        };
        self.waiting.retain(stays);
        self.workers.retain(|_, worker| {
            if let Job::Answer(request) = &worker.job { stays(request) } else { true }
        });
    }

    /// The documents at a stage, the last edited first.
    fn at_stage(&self, stage: Stage) -> Vec<Uri> {
        let all = self.statuses.iter().filter(|(_, status)| status.stage == stage);
        let mut uris = Vec::from_iter(all.map(|(uri, _)| uri.clone()));
        uris.sort_by_key(|uri| Some(uri) != self.last_edited.as_ref());
        uris
    }

    fn check_edited(&mut self) {
        for uri in self.at_stage(Stage::Edited) {
            let (report, imports) = findings::check_types(&self.workspace, &uri);
            let (old, has_type_errors) =
                (&self.statuses[&uri], report.findings.iter().any(Finding::is_error));
            // Type errors come at once, and go at once.
            let may_wait = !has_type_errors && !old.has_type_errors;
            let due = may_wait.then(|| old.due.unwrap_or_else(|| Instant::now() + GRACE));
            let status = Status { stage: Stage::Unproved, imports, has_type_errors, due };
            self.statuses.insert(uri.clone(), status);
            self.report(&uri, report);
        }
    }

    /// Does all that is quick, and starts what is not.
    fn catch_up(&mut self) {
        self.check_edited();
        let unsaved = self.workspace.unsaved();
        self.forget_each(|imports| imports.is_some_and(|imports| imports.have_changed(&unsaved)));
        self.check_edited();
        for (uri, status) in &mut self.statuses {
            if status.due.take_if(|due| *due <= Instant::now()).is_some() {
                self.client.publish(uri, &self.workspace.documents[uri], None);
            }
        }
        let unproved = self.at_stage(Stage::Unproved);
        // One proof runs at a time, and the document being edited does not wait for another's.
        let urgent = unproved.first().filter(|&uri| Some(uri) == self.last_edited.as_ref());
        self.workers.retain(|_, worker| !matches!((&worker.job, urgent), (Job::Prove(uri), Some(urgent)) if uri != urgent));
        let is_proving = |worker: &Worker| matches!(worker.job, Job::Prove(_));
        if let Some(uri) = unproved.first().filter(|_| !self.workers.values().any(is_proving)) {
            self.start(Job::Prove(uri.clone()));
        }
        while self.workers.values().filter(|worker| !is_proving(worker)).count() < MOST_ANSWERING
            && let Some(request) = self.waiting.pop_front()
        {
            self.start(Job::Answer(request));
        }
        self.client.show_progress(unproved.iter().any(|uri| self.statuses[uri].due.is_none()));
    }

    fn start(&mut self, job: Job) {
        self.next_worker += 1;
        let worker =
            Worker::start(&self.program, &self.workspace, job, self.next_worker, self.news.clone());
        self.workers.insert(self.next_worker, worker);
    }

    fn hear(&mut self, id: WorkerId, news: News) {
        let Some(job) = self.workers.get(&id).map(|worker| worker.job.clone()) else { return };
        if !matches!(news, News::Report(Report { verdict: None, .. })) {
            self.workers.remove(&id);
        }
        match (job, news) {
            (Job::Prove(uri), News::Report(report)) => self.report(&uri, report),
            (Job::Prove(uri), News::Failure(cause)) => {
                let mut findings = self.workspace.documents[&uri].findings.clone();
                findings.push(Finding::without_place(&Diagnostic::internal(cause)));
                self.report(
                    &uri,
                    Report { findings, verdict: Some(Verdict::Error.as_str().to_owned()) },
                );
            }
            (Job::Answer(request), News::Failure(cause)) => {
                self.client.refuse(request.id, ErrorCode::InternalError, &cause)
            }
            (_, News::Response(response)) => self.client.send(response),
            (Job::Answer(_), News::Report(_)) => {}
        }
    }

    fn report(&mut self, uri: &Uri, Report { findings, verdict }: Report) {
        let open = self.workspace.documents.get_mut(uri).zip(self.statuses.get_mut(uri));
        let (document, status) = open.expect("closing a document stops its proof");
        document.findings = findings;
        if verdict.is_some() {
            (status.stage, status.due) = (Stage::Decided, None);
        }
        if status.due.is_none() {
            self.client.publish(uri, document, verdict.as_deref());
        }
    }
}
