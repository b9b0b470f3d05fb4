//! The language server.
//!
//! The server itself only parses and type-checks, so it answers at once. Whatever may take long runs
//! in a worker: this program again, which is killed when its answer is no longer wanted. Z3 cannot
//! be stopped any other way, and what it allocates goes with the worker. Workers share nothing but
//! the cache of proofs, so each proves only what has changed.

mod analysis;
mod client;
mod completion;
mod findings;
mod fixes;
mod highlighting;
mod hover;
mod imports;
mod index;
mod outline;
mod places;
mod references;
mod rename;
mod requests;
mod scheduler;
mod server;
mod worker;
mod workspace;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use lsp_server::Connection;

use crate::driver::Options;
use crate::logic::solver::Cache;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// Serves one editor on standard input and output.
pub(crate) fn serve(options: Options) -> ExitCode {
    let outcome = match std::env::var_os(worker::CACHE_VARIABLE) {
        Some(folder) => worker::work(Options { cache: Some(Cache::new(folder.into())), ..options }),
        None => run(options),
    };
    outcome.map_or_else(
        |error| {
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(mut options: Options) -> Fallible<()> {
    // Without the user's cache, proofs are kept for as long as the server runs.
    let temporary = options.cache.is_none().then(tempfile::tempdir).transpose()?;
    options.cache =
        options.cache.or(temporary.as_ref().map(|folder| Cache::new(folder.path().into())));
    let (connection, threads) = Connection::stdio();
    server::run(connection, options)?;
    Ok(threads.join()?)
}
