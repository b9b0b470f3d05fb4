//! A process that does one job on a copy of the workspace: both how it is started, and what it does.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::rc::Rc;
use std::thread;

use crossbeam_channel::Sender;
use gen_lsp_types::Uri;
use lsp_server::{Request, Response};
use serde::{Deserialize, Serialize};

use super::findings::{self, Report};
use super::workspace::Workspace;
use super::{Fallible, requests};
use crate::driver::Options;
use crate::driver::libraries::Libraries;

/// Makes `basl lsp` a worker, and names its server's cache.
pub(super) const CACHE_VARIABLE: &str = "BASL_WORKER_CACHE";

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Job {
    Prove(Uri),
    Answer(Request),
}

#[derive(Serialize, Deserialize)]
pub(super) enum News {
    Report(Report),
    Response(Response),
    /// The worker has ended, or could not be started, before its job was done.
    Failure(String),
}

pub(super) type WorkerId = u64;

/// Dropping it kills it.
pub(super) struct Worker {
    pub job: Job,
    process: Option<Child>,
}

impl Worker {
    pub fn start(
        program: &Path,
        workspace: &Workspace,
        job: Job,
        id: WorkerId,
        news: Sender<(WorkerId, News)>,
    ) -> Self {
        let mut command = Command::new(program);
        command.args(std::env::args_os().skip(1)).env(CACHE_VARIABLE, workspace.cache_folder());
        let mut process = match command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn() {
            Ok(process) => process,
            Err(error) => {
                let _ = news.send((
                    id,
                    News::Failure(format!("cannot start `{}`: {error}", program.display())),
                ));
                return Self { job, process: None };
            }
        };
        // A worker that is not told what Cargo has said asks again.
        let libraries = serde_json::to_value(&workspace.options.libraries).ok();
        let order = serde_json::to_string(&(workspace, &job, libraries))
            .expect("plain data can be serialised")
            + "\n";
        let (mut input, output) =
            process.stdin.take().zip(process.stdout.take()).expect("both are pipes");
        thread::spawn(move || {
            let _ = input.write_all(order.as_bytes());
            let lines = BufReader::new(output).lines().map_while(Result::ok);
            let all = lines.map_while(|line| serde_json::from_str(&line).ok());
            // The server has forgotten a worker that has finished, and ignores the last of these.
            let all = all.chain([News::Failure("the prover stopped without an answer".to_owned())]);
            all.for_each(|item| drop(news.send((id, item))));
        });
        Self { job, process: Some(process) }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // A large process takes a while to end.
        if let Some(mut process) = self.process.take() {
            let _ = process.kill();
            thread::spawn(move || process.wait());
        }
    }
}

pub(super) fn work(options: Options) -> Fallible<()> {
    let mut order = String::new();
    io::stdin().read_line(&mut order)?;
    let (workspace, job, libraries): (Workspace, Job, Option<Libraries>) =
        serde_json::from_str(&order)?;
    // The pipe closes however the server ends, and no proof should outlive that.
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(1);
    });
    let workspace = Workspace {
        options: Options { libraries: libraries.unwrap_or_default(), ..options },
        ..workspace
    };
    match job {
        Job::Prove(uri) => {
            findings::prove(Rc::new(workspace), &uri, |report| send(&News::Report(report)))
        }
        Job::Answer(request) => send(&News::Response(requests::answer(&workspace, request))),
    }
    Ok(())
}

fn send(news: &News) {
    let _ = writeln!(
        io::stdout(),
        "{}",
        serde_json::to_string(news).expect("plain data can be serialised")
    );
}
