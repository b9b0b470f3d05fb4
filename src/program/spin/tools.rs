//! Runs Spin, the C compiler and the verifier, in a folder that is removed afterwards.

use std::process::{Command, Stdio};
use std::{fs, io};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::program::checker::{Control, Obstacle};
use crate::program::scratch::Scratch;

/// The rest of a longer output is not read.
const MOST_OUTPUT: usize = 1 << 28;

pub(super) enum Halt {
    Stopped(Obstacle),
    Failed(Box<Diagnostic>),
}

pub(super) struct Output {
    pub text: String,
    pub is_success: bool,
}

pub(super) struct Tools<'a> {
    folder: Scratch,
    control: Control<'a>,
}

fn no_scratch(error: io::Error) -> Diagnostic {
    Diagnostic::new(Code::CannotWrite, format!("cannot use a scratch folder for Spin: {error}"))
        .help("set TMPDIR to a folder with room")
}

fn missing(program: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::new(Code::NoSpin, format!("cannot run `{program}`: {error}"))
        .help("install Spin and a C compiler (on Debian: `apt-get install spin gcc`), or leave `--engine spin` out")
}

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Self {
        Self::Failed(Box::new(error))
    }
}

impl<'a> Tools<'a> {
    pub fn new(control: Control<'a>) -> Result<Self, Diagnostic> {
        Ok(Self { folder: Scratch::new().map_err(no_scratch)?, control })
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), Diagnostic> {
        fs::write(self.folder.path().join(name), text).map_err(no_scratch)
    }

    pub fn read(&self, name: &str) -> Result<String, Diagnostic> {
        let bytes = crate::base::files::read_up_to(&self.folder.path().join(name), MOST_OUTPUT)
            .map_err(no_scratch)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Runs a program to its end. One in the folder begins with `./`. Spaces divide the `words`.
    pub fn run(&self, program: &str, words: &str) -> Result<Output, Halt> {
        let log = fs::File::create(self.folder.path().join("log")).map_err(no_scratch)?;
        let mut command = match program.strip_prefix("./") {
            Some(name) => Command::new(self.folder.path().join(name)),
            None => Command::new(program),
        };
        command.args(words.split(' ')).current_dir(self.folder.path());
        command.env("LC_ALL", "C").env("TMPDIR", self.folder.path());
        command.stdin(Stdio::null()).stdout(log.try_clone().map_err(no_scratch)?).stderr(log);
        let ended = self.folder.run(&mut command, || self.control.go_on());
        let status = ended.map_err(|error| missing(program, &error))?.map_err(Halt::Stopped)?;
        Ok(Output { text: self.read("log")?, is_success: status.success() })
    }

    /// Runs a tool that must succeed.
    pub fn build(&self, program: &str, words: &str) -> Result<(), Halt> {
        match self.run(program, words)? {
            Output { is_success: true, .. } => Ok(()),
            Output { text, .. } => Err(failure(program, &text).into()),
        }
    }
}

pub(super) fn failure(program: &str, output: &str) -> Diagnostic {
    let lines = || output.lines().filter(|line| !line.trim().is_empty());
    let error = lines().find(|line| line.to_lowercase().contains("error"));
    let line: String = error.or(lines().next()).unwrap_or("no message").chars().take(300).collect();
    Diagnostic::new(Code::NoSpin, format!("`{program}` fails: {line}"))
        .help("Spin 6.5 and GCC are known to work (on Debian: `apt-get install spin gcc`); the built-in checker needs neither")
}
