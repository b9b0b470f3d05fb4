//! Runs solver work in parallel without letting the schedule change an answer.
//!
//! What Z3 answers depends on what its context was asked before. So work is divided into batches by
//! its size alone, and each batch gets a worker: a new thread, and with it a new context.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::base::deadline::Deadline;

/// Z3 recurses on deep terms. The memory is only reserved.
const STACK_BYTES: usize = 128 << 20;
/// How long past its deadline work may take to wind up.
const GRACE: Duration = Duration::from_secs(1);
/// More threads than this would only add to the memory used.
const MAX_THREADS: usize = 8;

fn solver_thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

fn join<T>(handle: std::io::Result<thread::ScopedJoinHandle<T>>) -> T {
    handle.expect("a thread can be started").join().unwrap_or_else(|panic| resume_unwind(panic))
}

/// Does `work` on each batch, in a new worker.
pub(crate) fn run_workers<T: Send>(batches: Vec<T>, work: impl Fn(T) + Sync) {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let threads = cores.min(batches.len()).min(MAX_THREADS);
    let waiting = Mutex::new(batches.into_iter());
    let take_batches = || {
        let claim = || waiting.lock().expect("taking a batch cannot panic").next();
        for batch in std::iter::from_fn(claim) {
            thread::scope(|scope| join(solver_thread().spawn_scoped(scope, || work(batch))));
        }
    };
    thread::scope(|scope| {
        let start = |_| thread::Builder::new().spawn_scoped(scope, take_batches);
        let others: Vec<_> = (1..threads).map(start).collect();
        take_batches();
        others.into_iter().for_each(join);
    });
}

/// Why supervised work gave no result.
#[derive(Debug)]
pub(crate) enum Abandoned {
    OutOfTime,
    Panicked,
}

/// Runs `work` on a thread of its own, and stops waiting soon after the deadline even if the
/// solver does not stop.
pub(crate) fn supervise<T: Send + 'static>(
    deadline: Deadline,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Abandoned> {
    let (sender, receiver) = mpsc::channel();
    let worker = solver_thread().spawn(move || drop(sender.send(work())));
    let worker = worker.map_err(|_| Abandoned::Panicked)?;
    let patience = deadline.remaining().map_or(Duration::MAX, |left| left.saturating_add(GRACE));
    match receiver.recv_timeout(patience) {
        Ok(result) => worker.join().map(|()| result).map_err(|_| Abandoned::Panicked),
        Err(RecvTimeoutError::Timeout) => Err(Abandoned::OutOfTime),
        Err(RecvTimeoutError::Disconnected) => Err(Abandoned::Panicked),
    }
}
