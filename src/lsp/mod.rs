//! The language server.

use std::process::ExitCode;

use crate::driver::Options;

pub(crate) fn serve(_options: Options) -> ExitCode {
    ExitCode::FAILURE
}
