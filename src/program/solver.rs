//! Asks Z3 in another process, which is this program again, and kills that when time is up.

use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::base::deadline::Deadline;
use crate::logic::solver::{Question, Reply, receive, send};
use crate::program::symbolic::Halt;

/// The only argument of the command when it is to be the solver.
pub(crate) const SERVER_ARGUMENT: &str = "--serve-as-solver";

const POLLING_INTERVAL: Duration = Duration::from_millis(5);
/// A quick question is answered even after its deadline, which is cheaper than a new process.
const GRACE: Duration = Duration::from_millis(50);

pub(crate) struct Solver<'t> {
    /// Started when it is first needed.
    process: Option<Process>,
    /// Whether an answer is still wanted.
    is_wanted: &'t dyn Fn() -> bool,
}

struct Process {
    child: Child,
    questions: ChildStdin,
    replies: Receiver<Reply>,
}

impl Process {
    fn start() -> Option<Self> {
        let mut command = Command::new(std::env::current_exe().ok()?);
        command
            .arg(SERVER_ARGUMENT)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().ok()?;
        let (questions, mut output) = (child.stdin.take()?, child.stdout.take()?);
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            while receive(&mut output).is_ok_and(|reply| sender.send(reply).is_ok()) {}
        });
        Some(Self { child, questions, replies })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl<'t> Solver<'t> {
    pub fn new(is_wanted: &'t dyn Fn() -> bool) -> Self {
        Self { process: None, is_wanted }
    }

    /// If the solver crashes, its reply is that it does not know.
    pub fn ask(&mut self, question: &Question, deadline: Deadline) -> Result<Reply, Halt> {
        if deadline.has_passed() {
            return Err(Halt::Stopped);
        }
        let Some(mut process) = self.process.take().or_else(Process::start) else {
            return Ok(Reply::Unknown);
        };
        if send(&mut process.questions, question).is_err() {
            return Ok(Reply::Unknown);
        }
        let grace = Deadline::after(GRACE);
        while (self.is_wanted)() && !(deadline.has_passed() && grace.has_passed()) {
            match process.replies.recv_timeout(POLLING_INTERVAL) {
                Ok(reply) => {
                    self.process = Some(process);
                    return Ok(reply);
                }
                Err(RecvTimeoutError::Disconnected) => return Ok(Reply::Unknown),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Halt::Stopped)
    }
}
