//! `verify` and `extract` on a Java program or a BIR model: their flags, and running them.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::arguments::{Format, Input, Project, Verify, inputs};
use super::progress::Ticker;
use super::{Product, contexts, saved};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files;
use crate::driver::Compiler;
use crate::program::checker::{Limits, Options, Reduction};
use crate::program::driver::{self, Engine, Exported, Form, Job, Reductions};
use crate::program::java::{Encoding, Layout, Request};
use crate::program::spin::Modes;
use crate::program::typestate::Policy;

const DEFAULT_THRESHOLD: Threshold = Threshold(Some(Duration::from_secs(5)));
/// More workers than this wait for the one that merges their results.
const MOST_WORKERS: usize = 8;

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Java programs")]
pub(super) struct Java {
    /// The class whose `main` starts the program
    #[arg(long, value_name = "CLASS")]
    main: Option<String>,
    /// Check the JUnit tests, even if there is a `main`
    #[arg(long, conflicts_with = "main")]
    tests: bool,
    /// Folders and jars with more classes, separated as for `java`; may be repeated [default: those of the project's Maven or Gradle]
    #[arg(long, value_name = "PATH")]
    classpath: Vec<OsString>,
    /// Set a system property; may be repeated
    #[arg(short = 'D', long, value_name = "KEY=VALUE")]
    define: Vec<String>,
    /// The release of Java that the sources are written in [default: that of the JDK]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i32).range(8..=25))]
    release: Option<i32>,
    /// The encoding of the sources [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// Let any wait end without a notification
    #[arg(long)]
    spurious_wakeups: bool,
    /// A time-out this long expires only when no thread can move; `none` lets any expire at any point [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = threshold)]
    time_threshold: Option<Threshold>,
    /// A file of predicates, temporal properties and typestates; may be repeated
    #[arg(long, value_name = "FILE")]
    prop: Vec<PathBuf>,
    /// The arguments of `main`
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<String>,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Java programs and BIR models")]
pub(super) struct Properties {
    /// Count endless runs too in which a thread that can move never does
    #[arg(long)]
    no_fairness: bool,
    /// Keep the code that cannot affect the property
    #[arg(long)]
    no_slice: bool,
    /// Keep concrete values: ignore `bind`, and choose no abstraction
    #[arg(long)]
    no_abstract: bool,
    /// For typestates, which methods are told apart by their callers [default: adaptive]
    #[arg(long, value_name = "WHICH", value_parser = named(&Policy::ALL))]
    context: Option<Policy>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Checker {
    /// The built-in search, and beside it `symbolic` and `rewrite` if it does not end soon
    #[default]
    Auto,
    /// basl's own search of every state
    Builtin,
    /// Horn clauses and bounded model checking, for inputs of any size
    Symbolic,
    /// A rewrite system, for any number of threads
    Rewrite,
    /// Spin, on a Promela model; it needs `spin` and `gcc`
    Spin,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Java programs and BIR models")]
pub(super) struct Search {
    /// What decides the properties
    #[arg(long, value_enum, default_value_t)]
    engine: Checker,
    /// Let Spin keep only a few bits of each state, which finds bugs in larger models and proves nothing
    #[arg(long)]
    bitstate: bool,
    /// Go on after the first violation, to decide every property
    #[arg(long)]
    all: bool,
    /// Write the violating runs to this file
    #[arg(long, value_name = "FILE")]
    save_trace: Option<PathBuf>,
    /// Try the runs in this file first, and search only if none still fails
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Answer `unknown` past this many live objects [default: 1000000]
    #[arg(long, value_name = "N")]
    max_objects: Option<NonZero<u32>>,
    /// Answer `unknown` past this many threads at once [default: 1000]
    #[arg(long, value_name = "N")]
    max_threads: Option<NonZero<u16>>,
    /// Answer `unknown` past this many nested calls [default: 10000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    max_stack: Option<u32>,
    /// Try only some values of a choice that has more than this many [default: 65536]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=1 << 24))]
    max_choices: Option<u32>,
    /// Search with this many threads [default: one for each core, up to 8; 1 for Spin]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<u8>>,
    /// Seeds the random schedules that are tried before the search [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Switch a reduction off, which changes no verdict; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = named(&Reduction::ALL))]
    without: Vec<Reduction>,
    /// Report the search's time and memory too
    #[arg(long)]
    stats: bool,
}

#[derive(Args)]
#[command(mut_args(inputs("Java sources, folders, class files or jars")))]
pub(super) struct Extract {
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub project: Project,
    /// Keep only this property, or take this test; may be repeated
    #[arg(long, value_name = "NAME")]
    check: Vec<String>,
    /// What to write
    #[arg(long, value_enum, default_value_t)]
    emit: Form,
    /// Write to this file
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    java: Java,
    #[command(flatten)]
    properties: Properties,
}

/// Parses the name of one of some values.
fn named<T: Copy + Send + Sync>(all: &'static [(T, &str)]) -> impl TypedValueParser<Value = T> {
    let find =
        |name: String| all.iter().find_map(|&(value, known)| (known == name).then_some(value));
    PossibleValuesParser::new(all.iter().map(|&(_, name)| name))
        .map(move |name| find(name).expect("it is listed"))
}

#[derive(Clone, Copy, PartialEq)]
struct Threshold(Option<Duration>);

fn threshold(text: &str) -> Result<Threshold, &'static str> {
    const MOST_SECONDS: f64 = 1e8;
    match text.parse::<f64>() {
        _ if text == "none" => Ok(Threshold(None)),
        Ok(seconds @ 0.0..=MOST_SECONDS) => {
            Ok(Threshold(Some(Duration::from_millis((seconds * 1e3).round() as u64))))
        }
        _ => Err("give a number of seconds from 0 to 100000000, or `none`"),
    }
}

impl Java {
    fn input(&self, paths: &[PathBuf], compiler: &Compiler) -> driver::Input {
        let class_path = self.classpath.iter().flat_map(std::env::split_paths);
        let request = Request {
            paths: Vec::new(),
            main: self.main.clone(),
            class_path: class_path.filter(|entry| !entry.as_os_str().is_empty()).collect(),
            arguments: self.arguments.clone(),
            properties: self.define.clone(),
            release: self.release,
            encoding: self.encoding.clone().unwrap_or_default(),
            wakes_spuriously: self.spurious_wakeups,
            time_threshold: self.time_threshold.unwrap_or(DEFAULT_THRESHOLD).0,
            uses_shortcuts: true,
            wants_ir: false,
            snapshots: None,
            cache: compiler.options.cache.clone(),
            deadline: compiler.deadline,
            layout: Layout::default(),
        };
        let (paths, property_files) = (paths.to_vec(), self.prop.clone());
        let (has_java_flags, wants_tests) = (*self != Self::default(), self.tests);
        driver::Input { paths, property_files, request, has_java_flags, wants_tests }
    }
}

impl Search {
    fn engine(&self) -> Result<Engine, Diagnostic> {
        match self.engine {
            Checker::Spin => Ok(Engine::Spin(Modes {
                cores: self.jobs.map_or(1, |jobs| jobs.get().into()),
                is_bitstate: self.bitstate,
            })),
            _ if self.bitstate => Err(Diagnostic::new(Code::Usage, "`--bitstate` is for Spin")
                .help("add `--engine spin`")),
            Checker::Auto => Ok(Engine::Auto),
            Checker::Builtin => Ok(Engine::Builtin),
            Checker::Symbolic => Ok(Engine::Symbolic),
            Checker::Rewrite => Ok(Engine::Rewrite),
        }
    }

    /// With the built-in engine, no stored run and no page.
    fn job(&self, wanted: &[String], properties: &Properties, megabytes: Option<usize>) -> Job {
        let default = Limits::DEFAULT;
        let limits = Limits {
            objects: self.max_objects.map_or(default.objects, |most| most.get() as usize),
            threads: self.max_threads.map_or(default.threads, |most| most.get().into()),
            frames: self.max_stack.map_or(default.frames, |most| most as usize),
            choices: self.max_choices.unwrap_or(default.choices),
            megabytes: megabytes.unwrap_or(default.megabytes),
        };
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get).min(MOST_WORKERS);
        let options = Options {
            properties: Vec::new(),
            wants_all: self.all,
            is_fair: !properties.no_fairness,
            expects_loops: false,
            bounds_preemptions: false,
            switched_off: self.without.clone(),
            limits,
            workers: self.jobs.map_or(cores, |jobs| jobs.get().into()),
            seed: self.seed.unwrap_or(0),
        };
        let (slices, abstracts) = (!properties.no_slice, !properties.no_abstract);
        Job {
            wanted: wanted.to_vec(),
            adds_termination: false,
            engine: Engine::Builtin,
            reductions: Reductions { slices, abstracts },
            policy: properties.context.unwrap_or_default(),
            options,
            stored: Vec::new(),
            wants_page: false,
        }
    }
}

pub(super) fn verify(verify: &Verify, format: Format, compiler: &mut Compiler) -> Option<Product> {
    let Verify { input, check, java, properties, search, .. } = verify;
    if verify.has_system_flags() {
        let error =
            Diagnostic::new(Code::Usage, "`--method` and `--depth` are for rewrite systems");
        return compiler.report(Err(error.help("leave them out")));
    }
    let engine = compiler.report(search.engine())?;
    if let Some(path) = &search.save_trace {
        compiler.report(driver::check_output(path, &input.files))?;
    }
    let stored = compiler.report(search.replay.as_deref().map_or(Ok(Vec::new()), saved::read))?;
    let wants_page = verify.report.is_some();
    let job = Job { engine, stored, wants_page, ..search.job(check, properties, verify.memory) };
    let input = java.input(&input.files, compiler);
    let verification = driver::verify(input, job, || Ticker::start(format), compiler)?;
    if let Some(path) = &search.save_trace
        && let Some(text) = saved::text(&verification.decided)
    {
        compiler.report(files::write(path, text.as_bytes()));
    }
    Some(Product::Decided { verification, wants_cost: search.stats })
}

pub(super) fn extract(extract: &Extract, compiler: &mut Compiler) -> Option<Product> {
    let Extract { input, check, emit, output, java, properties, .. } = extract;
    if let Some(path) = output {
        compiler.report(driver::check_output(path, &input.files))?;
    }
    let job = Search::default().job(check, properties, None);
    let text = match driver::export(java.input(&input.files, compiler), job, *emit, compiler)? {
        Exported::ContextCounts(counts) if output.is_none() => {
            return Some(Product::Counted(counts));
        }
        Exported::ContextCounts(counts) => contexts::text(&counts),
        Exported::Text(text) => text,
    };
    let Some(path) = output else { return Some(Product::Generated(text)) };
    compiler.report(files::write(path, text.as_bytes())).map(|()| Product::Nothing)
}
