//! A folder for other programs to work in. Neither it nor they outlive this process.
//!
//! The programs join the process group of a shell, which reads a pipe from this process. However
//! this process ends, even by `SIGKILL`, the pipe closes and the shell clears up.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// A line asks the programs to stop. They are asked before they are killed, since a verifier on
/// several cores frees its shared memory only then. Standard error stays open until all is done.
#[cfg(unix)]
const JANITOR: &str = r#"
trap '' HUP INT TERM
exec 3>&2 2>/dev/null
while read -r line; do kill -s INT 0; done
kill -s INT 0
rm -rf -- "$1"
sleep 1
rm -rf -- "$1"
kill -s KILL 0
"#;
const TIME_TO_STOP: Duration = Duration::from_secs(1);
const POLLING_INTERVAL: Duration = Duration::from_millis(3);

pub(crate) struct Scratch {
    folder: tempfile::TempDir,
    /// `None` on a system without a shell.
    janitor: Option<Child>,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut scratch = Self { folder: tempfile::tempdir()?, janitor: None };
        #[cfg(unix)]
        {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", JANITOR, "sh"]).arg(scratch.path());
            scratch.join_group(&mut shell);
            scratch.janitor = shell.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().ok();
        }
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Runs a program until it ends, or until `go_on` says why it must be stopped.
    pub fn run<Reason>(
        &self,
        command: &mut Command,
        go_on: impl Fn() -> Result<(), Reason>,
    ) -> io::Result<Result<ExitStatus, Reason>> {
        #[cfg(unix)]
        self.join_group(command);
        let mut child = command.spawn()?;
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(Ok(status));
            }
            if let Err(reason) = go_on() {
                self.stop(&mut child);
                return Ok(Err(reason));
            }
            std::thread::sleep(POLLING_INTERVAL);
        }
    }

    /// The janitor's group, or a new one.
    #[cfg(unix)]
    fn join_group(&self, command: &mut Command) {
        let group = self.janitor.as_ref().map_or(0, |janitor| janitor.id().cast_signed());
        std::os::unix::process::CommandExt::process_group(command, group);
    }

    fn stop(&self, child: &mut Child) {
        let pipe = self.janitor.as_ref().and_then(|janitor| janitor.stdin.as_ref());
        let asked = pipe.and_then(|mut pipe| pipe.write_all(b"\n").ok()).map(|()| Instant::now());
        while matches!(child.try_wait(), Ok(None))
            && asked.is_some_and(|asked| asked.elapsed() < TIME_TO_STOP)
        {
            std::thread::sleep(POLLING_INTERVAL);
        }
        let _ = child.kill().and_then(|()| child.wait());
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if let Some(janitor) = &mut self.janitor {
            let _ = janitor.kill().and_then(|()| janitor.wait());
        }
    }
}
