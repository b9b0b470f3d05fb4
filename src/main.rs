//! The `basl` command.

fn main() -> std::process::ExitCode {
    basl::run_command_line()
}
