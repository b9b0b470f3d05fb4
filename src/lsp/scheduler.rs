//! Decides what is checked when: types at once, and proofs and slow requests in workers.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use gen_lsp_types::Uri;
use lsp_server::{ErrorCode, Request};

use super::client::Client;
use super::findings::{self, Finding, Report};
use super::imports::Imports;
use super::requests;
use super::worker::{Job, News, Worker, WorkerId};
use super::workspace::Workspace;
use crate::base::diagnostic::{Diagnostic, Verdict};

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

pub(super) struct Scheduler {
    pub client: Client,
    program: PathBuf,
    pub workspace: Workspace,
    statuses: HashMap<Uri, Status>,
    /// The document that was edited last is proved first.
    last_edited: Option<Uri>,
    waiting: VecDeque<Request>,
    workers: BTreeMap<WorkerId, Worker>,
    next_worker: WorkerId,
    news: Sender<(WorkerId, News)>,
}

impl Scheduler {
    /// The workers run `program`, and send their `news`, which must be passed to [`Self::hear`].
    pub fn new(
        client: Client,
        workspace: Workspace,
        program: PathBuf,
        news: Sender<(WorkerId, News)>,
    ) -> Self {
        let (statuses, last_edited, waiting, workers, next_worker) = Default::default();
        Self {
            client,
            program,
            workspace,
            statuses,
            last_edited,
            waiting,
            workers,
            next_worker,
            news,
        }
    }

    /// When [`Self::wake`] must be called, if nothing else happens.
    pub fn alarm(&self) -> Option<Instant> {
        let has_imports =
            |status: &Status| status.imports.as_ref().is_none_or(|all| !all.is_empty());
        let poll =
            self.statuses.values().any(has_imports).then(|| Instant::now() + POLLING_INTERVAL);
        self.statuses.values().filter_map(|status| status.due).chain(poll).min()
    }

    pub fn wake(&mut self) {
        self.forget_each(|imports| imports.is_none());
    }

    pub fn answer(&mut self, request: Request) {
        match requests::is_slow(&self.workspace, &request) {
            true => self.waiting.push_back(request),
            false => self.client.send(requests::answer(&self.workspace, request)),
        }
        self.catch_up();
    }

    pub fn edited(&mut self, uri: Uri) {
        // The copies of the standard library are only for reading.
        if !self.workspace.is_standard(&self.workspace.path(&uri)) {
            self.forget(&uri);
            self.last_edited = Some(uri);
        }
    }

    pub fn close(&mut self, uri: Uri) {
        self.forget(&uri);
        self.statuses.remove(&uri);
        self.workspace.documents.remove(&uri);
        self.client.clear(uri);
    }

    pub fn stop(&mut self) {
        self.abandon_requests(|_| true, ErrorCode::RequestCanceled);
        self.workers.clear();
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

    pub fn abandon_requests(&mut self, is_chosen: impl Fn(&Request) -> bool, code: ErrorCode) {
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
    pub fn catch_up(&mut self) {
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
        if let Some(urgent) = unproved.first().filter(|&uri| Some(uri) == self.last_edited.as_ref())
        {
            self.workers
                .retain(|_, worker| !matches!(&worker.job, Job::Prove(uri) if uri != urgent));
        }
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

    pub fn hear(&mut self, id: WorkerId, news: News) {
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
