//! The commands and their flags.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args, Parser, Subcommand, ValueEnum};

use super::examples;
use super::program::{Extract, Java, Properties, Search};
use crate::base::diagnostic::closest;
use crate::driver::Options;
use crate::driver::commands::emit::{Language, is_java_package};
use crate::logic::concrete::Type;
use crate::logic::solver::Cache;
use crate::program::driver::is_program;
use crate::spad::{Method, engine};

const INPUTS: &str = "Java sources, folders, class files or jars; a `.bir` file; or `.spad` files";
const SYSTEMS: &str = "Rewrite systems";

/// Proves and compiles data abstractions, and checks Java programs and rewrite systems
#[derive(Parser)]
#[command(name = "basl", version, after_help = examples::of_basl())]
#[command(mut_subcommands(examples::add))]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// How to report
    #[arg(long, global = true, value_enum, default_value_t, display_order = 100)]
    pub format: Format,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Prove what is written, or refute it with concrete values
    Check(Input),
    /// Show every operation's table, and how precise each block of a domain is
    Table {
        #[command(flatten)]
        input: Input,
        /// Show where each domain is tighter or looser than its version in this file
        #[arg(long, value_name = "FILE")]
        against: Option<PathBuf>,
    },
    /// Write the blocks that a domain leaves out into its file
    Derive {
        #[command(flatten)]
        input: Input,
        /// Write only this block, such as `add`, `narrow_lt` or `join`; may be repeated
        #[arg(long = "op", value_name = "NAME", value_delimiter = ',')]
        blocks: Vec<String>,
    },
    /// Generate Rust or Java from the proved tables
    Build(Build),
    /// Write a page for a library, with its comments, its tables and what is proved
    Doc(Doc),
    /// Check every run of a Java program, a BIR model or a rewrite system
    Verify(Box<Verify>),
    /// Write a Java program's model without checking it
    Extract(Box<Extract>),
    /// Rewrite the rules and the blocks that are refuted
    Fix(Input),
    /// Give files the standard layout
    Fmt {
        /// The `.basl`, `.spad` and `.prop` files
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Write nothing, and fail if a file is not formatted
        #[arg(long)]
        check: bool,
    },
    /// List the standard library, or show one of its definitions
    Library {
        /// An abstraction or a model, such as `Range`
        name: Option<String>,
    },
    /// Serve an editor by the Language Server Protocol, on standard input and output
    Lsp {
        #[command(flatten)]
        settings: Settings,
        /// Many editors add this to the command of any server
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a script that completes basl's commands in a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(super) struct Input {
    /// The `.basl`, `.spad` and `.prop` files
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

/// How files are read and proved.
#[derive(Args)]
pub(super) struct Settings {
    /// Seek imports here too, after the importing file's folder and before `BASL_PATH`
    #[arg(short = 'I', long, value_name = "FOLDER")]
    include: Vec<PathBuf>,
    /// Read each abstraction and domain as one of this type, whatever its header says
    #[arg(long = "as", value_name = "TYPE", value_parser = parse_type)]
    as_type: Option<Type>,
    /// Answer `unknown` after this long [default: 300, or 30 to verify a rewrite system]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// Let the solver try this many times as hard on each question
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    effort: u32,
    /// Neither read nor write stored proofs and class files
    #[arg(long)]
    no_cache: bool,
}

#[derive(Args)]
pub(super) struct Project {
    /// Take the inputs and flags that are not given from this file
    #[arg(id = "project", long = "project", value_name = "FILE")]
    pub path: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Build {
    #[command(flatten)]
    pub input: Input,
    /// What to generate
    #[arg(long, value_enum, default_value_t)]
    emit: Emit,
    /// The package of the generated Java
    #[arg(long, value_name = "NAME", value_parser = parse_package)]
    package: Option<String>,
    /// Write to this file, or into this folder: a file for each input, or for each Java class
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Write nothing, and fail if the output is out of date
    #[arg(long, requires = "output")]
    pub check: bool,
    /// Accept cells that are sound but not proved the most precise
    #[arg(long)]
    allow_widened: bool,
    /// Generate only this operation, such as `add` or `lt`; may be repeated
    #[arg(long = "op", value_name = "NAME", value_delimiter = ',')]
    operations: Vec<String>,
}

#[derive(Args)]
#[command(mut_arg("files", |files| files.help("The `.basl` and `.prop` files")))]
pub(super) struct Doc {
    #[command(flatten)]
    pub input: Input,
    /// Write to this file, or to `index.html` in this folder
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// The page's heading [default: the files' names]
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
}

#[derive(Args)]
#[command(mut_args(inputs(INPUTS)))]
pub(super) struct Verify {
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    project: Project,
    /// Decide only this property, test or bad set; may be repeated
    #[arg(long, value_name = "NAME")]
    pub check: Vec<String>,
    /// Write a page with the verdicts, a debugger for each trace, and a specification builder
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// Use only this engine
    #[arg(long, value_name = "NAME", value_parser = method_parser(), help_heading = SYSTEMS)]
    method: Option<Method>,
    /// Run only the prefix abstraction, on the first N labelled steps
    #[arg(long, value_name = "N", conflicts_with = "method", help_heading = SYSTEMS)]
    #[arg(value_parser = clap::value_parser!(u16).range(0..=i64::from(engine::Options::MAX_DEPTH)))]
    depth: Option<u16>,
    /// Show the prefix language too
    #[arg(long, requires = "depth", help_heading = SYSTEMS)]
    prefixes: bool,
    /// Print each invariant's proof obligations, for another solver to check
    #[arg(long, value_name = "FORMAT", value_parser = ["smtlib"], help_heading = SYSTEMS)]
    #[arg(conflicts_with_all = ["method", "depth", "report"])]
    pub emit: Option<String>,
    /// Answer `unknown` rather than hold more than this [default: 2048, or 1024 for a rewrite system]
    #[arg(long, value_name = "MEGABYTES")]
    pub memory: Option<usize>,
    #[command(flatten)]
    pub java: Java,
    #[command(flatten)]
    pub properties: Properties,
    #[command(flatten)]
    pub search: Search,
}

impl Verify {
    pub fn is_of_program(&self) -> bool {
        self.input.files.iter().any(|path| is_program(path))
    }

    pub fn has_program_flags(&self) -> bool {
        self.java != Java::default()
            || self.properties != Properties::default()
            || self.search != Search::default()
    }

    pub fn has_system_flags(&self) -> bool {
        self.method.is_some() || self.depth.is_some() || self.emit.is_some()
    }

    pub fn options(&self) -> engine::Options {
        let &Self { method, depth, prefixes: wants_language, memory, .. } = self;
        let megabytes = memory.unwrap_or(engine::Options::MEGABYTES);
        let (wants_script, gauge) = (self.emit.is_some(), Some(resident_bytes as fn() -> usize));
        let method = method.or(wants_script.then_some(Method::Counting));
        engine::Options {
            megabytes,
            gauge,
            method,
            depth,
            wants_language,
            wants_script,
            ..Default::default()
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    /// With excerpts of the source
    #[default]
    Human,
    /// One line for each diagnostic or cell
    Short,
    /// One object on standard output
    Json,
    /// A SARIF 2.1.0 log on standard output, for code scanning
    Sarif,
    /// JUnit XML on standard output, for the test reports of a CI system
    Junit,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(super) enum Emit {
    /// Enums, sets and operators, without dependencies
    #[default]
    Rust,
    /// An enum for each abstraction, without dependencies
    Java,
    /// The proof obligations, for another solver to check
    Smtlib,
}

impl Build {
    pub fn language(&self) -> Language<'_> {
        match self.emit {
            Emit::Rust => Language::Rust,
            Emit::Java => Language::Java { package: self.package.as_deref() },
            Emit::Smtlib => Language::Smtlib,
        }
    }
}

impl Command {
    /// `None` unless the job is in a project file.
    pub fn project(&self) -> Option<&Project> {
        let (input, project) = match self {
            Self::Verify(verify) => (&verify.input, &verify.project),
            Self::Extract(extract) => (&extract.input, &extract.project),
            _ => return None,
        };
        (input.files.is_empty() || project.path.is_some()).then_some(project)
    }

    pub fn options(&self) -> Options {
        let (settings, allow_unsettled) = match self {
            Self::Check(input) | Self::Fix(input) => (&input.settings, true),
            Self::Table { input, .. } | Self::Derive { input, .. } => (&input.settings, true),
            Self::Doc(doc) => (&doc.input.settings, true),
            Self::Verify(verify) => (&verify.input.settings, true),
            Self::Extract(extract) => (&extract.input.settings, true),
            Self::Build(build) => (&build.input.settings, build.allow_widened),
            Self::Lsp { settings, .. } => (settings, true),
            Self::Fmt { .. } | Self::Library { .. } | Self::Completions { .. } => {
                return Options::default();
            }
        };
        let &Settings { as_type, timeout, effort, no_cache, .. } = settings;
        let timeout = timeout.unwrap_or_else(|| match self {
            Self::Verify(verify) if !verify.is_of_program() => verify.options().timeout,
            _ => Options::default().timeout,
        });
        let cache = cache_folder().filter(|_| !no_cache).map(Cache::new);
        let shared = std::env::var_os("BASL_PATH").unwrap_or_default();
        let shared = std::env::split_paths(&shared).filter(|folder| !folder.as_os_str().is_empty());
        let search_path = settings.include.iter().cloned().chain(shared).collect();
        let operations = match self {
            Self::Build(build) if !build.operations.is_empty() => Some(build.operations.clone()),
            _ => None,
        };
        Options {
            as_type,
            effort,
            timeout,
            cache,
            allow_unsettled,
            search_path,
            operations,
            ..Options::default()
        }
    }
}

/// Describes a command's files anew.
pub(super) fn inputs(help: &'static str) -> impl Fn(Arg) -> Arg {
    move |arg| {
        if arg.get_id() == "files" {
            arg.value_name("INPUT")
                .required(false)
                .help(format!("{help} [default: those in basl.toml]"))
        } else {
            arg
        }
    }
}

fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |held| held.physical_mem)
}

fn cache_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("BASL_CACHE_DIR").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("basl")))
}

impl Format {
    /// The format that a command line asks for, even if the rest of it is wrong.
    pub fn requested(words: &[OsString]) -> Self {
        let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        let flags = words.iter().enumerate().take_while(|(_, word)| *word != "--");
        let values = flags.filter_map(|(position, word)| match word.strip_prefix("--format")? {
            "" => words.get(position + 1).map(|value| &**value),
            rest => rest.strip_prefix('='),
        });
        values.filter_map(|value| Self::from_str(value, false).ok()).last().unwrap_or_default()
    }
}

fn parse_type(name: &str) -> Result<Type, String> {
    Type::named(name).ok_or_else(|| match closest(name, Type::names()) {
        Some(known) => format!("did you mean `{known}`?"),
        None => Type::SUMMARY.to_owned(),
    })
}

fn method_parser() -> impl TypedValueParser<Value = Method> {
    let named = |name: String| Method::ALL.into_iter().find(|method| method.name() == name);
    PossibleValuesParser::new(Method::ALL.map(Method::name))
        .map(move |name| named(name).expect("it is listed"))
}

fn parse_package(name: &str) -> Result<String, &'static str> {
    is_java_package(name)
        .then(|| name.to_owned())
        .ok_or("expected a name such as `org.example.domains`")
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds >= 0.0);
    seconds
        .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        .ok_or_else(|| "expected a number of seconds, such as 30 or 0.5".to_owned())
}
