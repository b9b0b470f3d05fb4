//! `verify` and `extract` on a Java program or a BIR model: their flags, and running them.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::arguments::{Format, Input, Project, Verify, inputs};
use super::{Product, progress, saved, sizes};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files;
use crate::driver::Compiler;
use crate::program::checker::{Limits, Options, Reduction, Witness};
use crate::program::driver::{
    Catalogue, Engine, Job, Origin, Reductions, Selection, Subject, is_model, is_specification,
};
use crate::program::java::Encoding;
use crate::program::spin::Modes;
use crate::program::typestate::Policy;

/// More workers than this wait for the one that merges their results.
const MOST_WORKERS: usize = 8;

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Java programs")]
pub(super) struct Java {
    /// The class whose `main` starts the program
    #[arg(long, value_name = "CLASS")]
    main: Option<String>,
    /// Folders and jars with more classes, separated as for `java`; may be repeated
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
    /// Keep concrete values: ignore `bind`, and guess no abstraction
    #[arg(long)]
    no_abstract: bool,
    /// For typestates, which methods are told apart by their callers [default: adaptive]
    #[arg(long, value_name = "WHICH", value_parser = named(&Policy::ALL))]
    context: Option<Policy>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Checker {
    /// basl's own
    #[default]
    Builtin,
    /// Spin, on a Promela model; it needs `spin` and `gcc`
    Spin,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Java programs and BIR models")]
pub(super) struct Search {
    /// What searches the model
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
    /// Seeds the quick hunt for bugs that comes before the search [default: 0]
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
    /// Keep only this property; may be repeated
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

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Form {
    /// The three-address code of the program's own reachable methods
    Ir,
    /// The model, which `verify` takes; with `--check`, reduced for those properties
    #[default]
    Bir,
    /// The model for Spin, of one temporal property or of the built-in ones
    Promela,
    /// The sources, with `-` before each line that is sliced away for the same
    Slice,
    /// How many procedures and statements there are under each `--context`
    Stats,
}

fn named<T: Copy + Send + Sync>(all: &'static [(T, &str)]) -> impl TypedValueParser<Value = T> {
    let find = |name: String| all.iter().find(|own| own.1 == name).expect("it is listed").0;
    PossibleValuesParser::new(all.iter().map(|own| own.1)).map(find)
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

fn refuse<T>(compiler: &mut Compiler, message: &str, help: &str) -> Option<T> {
    compiler.report(Err(Diagnostic::new(Code::Usage, message).help(help)))
}

impl Java {
    fn extract(
        &self,
        files: &[PathBuf],
        (wants_ir, uses_shortcuts): (bool, bool),
        leads: Vec<Witness>,
        properties: &Properties,
        compiler: &mut Compiler,
    ) -> Option<(Subject, Option<Origin>)> {
        let (named, files): (Vec<_>, Vec<_>) =
            files.iter().cloned().partition(|own| is_specification(own));
        if files.is_empty() {
            return refuse(
                compiler,
                "properties are given without a program",
                "name its sources too",
            );
        }
        if files.iter().all(|own| is_model(own))
            && (*self != Self::default() || wants_ir || !named.is_empty())
        {
            let help = "a model has its main class, arguments, wake-ups and properties built in, and has no IR";
            return refuse(compiler, "a flag for Java programs is given with a BIR model", help);
        }
        let mut request = compiler.request();
        let entries = self.classpath.iter().flat_map(std::env::split_paths);
        request.class_path = entries.filter(|own| !own.as_os_str().is_empty()).collect();
        (request.main, request.arguments) = (self.main.clone(), self.arguments.clone());
        (request.wakes_spuriously, request.wants_ir) = (self.spurious_wakeups, wants_ir);
        (request.properties, request.release) = (self.define.clone(), self.release);
        request.encoding = self.encoding.clone().unwrap_or_default();
        request.uses_shortcuts = uses_shortcuts;
        if let Some(Threshold(threshold)) = self.time_threshold {
            request.time_threshold = threshold;
        }
        compiler.extract(
            &files,
            &[named, self.prop.clone()].concat(),
            (request, leads),
            !properties.no_abstract,
        )
    }
}

impl Properties {
    fn reductions(&self) -> Reductions {
        Reductions { slices: !self.no_slice, abstracts: !self.no_abstract }
    }
}

impl Search {
    fn options(&self, megabytes: Option<usize>, properties: &Properties) -> Options {
        let default = Limits::DEFAULT;
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get).min(MOST_WORKERS);
        let limits = Limits {
            objects: self.max_objects.map_or(default.objects, |own| own.get() as usize),
            threads: self.max_threads.map_or(default.threads, |own| own.get().into()),
            frames: self.max_stack.map_or(default.frames, |own| own as usize),
            choices: self.max_choices.unwrap_or(default.choices),
            megabytes: megabytes.unwrap_or(default.megabytes),
        };
        let (workers, seed) =
            (self.jobs.map_or(cores, |own| own.get().into()), self.seed.unwrap_or(0));
        Options {
            properties: Vec::new(),
            wants_all: self.all,
            is_fair: !properties.no_fairness,
            switched_off: self.without.clone(),
            limits,
            workers,
            seed,
        }
    }
}

/// An output must not replace what the user wrote.
fn is_safe_output(
    path: Option<&PathBuf>,
    inputs: &[PathBuf],
    compiler: &mut Compiler,
) -> Option<()> {
    let Some(path) = path else { return Some(()) };
    let is_input = |own: &PathBuf| {
        own.canonicalize().is_ok_and(|own| path.canonicalize().is_ok_and(|path| own == path))
    };
    if inputs.iter().any(is_input) || is_specification(path) || crate::program::java::is_input(path)
    {
        return refuse(
            compiler,
            &format!("the output {} could replace an input", files::named(path)),
            "give another path",
        );
    }
    Some(())
}

/// With what a specification could name, if a report page of a Java program is wanted.
pub(super) fn verify(
    verify: &Verify,
    format: Format,
    compiler: &mut Compiler,
) -> Option<(Product, Option<Catalogue>)> {
    let Verify { input, java, search, .. } = verify;
    if verify.has_system_flags() {
        return refuse(
            compiler,
            "`--method` and `--depth` are for rewrite systems",
            "leave them out",
        );
    }
    let engine = match search.engine {
        Checker::Builtin if search.bitstate => {
            return refuse(compiler, "`--bitstate` is for Spin", "add `--engine spin`");
        }
        Checker::Builtin => Engine::Builtin,
        Checker::Spin => Engine::Spin(Modes {
            cores: search.jobs.map_or(1, |own| own.get().into()),
            is_bitstate: search.bitstate,
        }),
    };
    is_safe_output(search.save_trace.as_ref(), &input.files, compiler)?;
    let stored = compiler.report(search.replay.as_deref().map_or(Ok(Vec::new()), saved::read))?;
    let leads = stored.iter().map(|(_, witness)| witness.clone()).collect();
    let uses_shortcuts = !search.without.contains(&Reduction::Models);
    let (subject, mut origin) =
        java.extract(&input.files, (false, uses_shortcuts), leads, &verify.properties, compiler)?;
    let meter = progress::Meter::new(format);
    let job = Job {
        wanted: &verify.check,
        engine,
        reductions: verify.properties.reductions(),
        policy: verify.properties.context.unwrap_or_default(),
        options: search.options(verify.memory, &verify.properties),
        stored,
        wants_exhibits: verify.report.is_some(),
        is_interrupted: progress::catch_interrupts(),
        progress: &|statistics| meter.show(statistics),
    };
    let catalogue =
        origin.as_mut().filter(|_| job.wants_exhibits).map(|own| own.catalogue(&subject));
    let decided = compiler.decide(subject, origin, job);
    meter.clear();
    if let Some((path, text)) = search.save_trace.as_ref().zip(saved::text(decided.as_ref()?)) {
        compiler.report(files::write(path, text.as_bytes()));
    }
    Some((Product::Decided(decided?, search.stats), catalogue))
}

pub(super) fn extract(extract: &Extract, compiler: &mut Compiler) -> Option<Product> {
    is_safe_output(extract.output.as_ref(), &extract.input.files, compiler)?;
    let Extract { input, java, properties, emit, .. } = extract;
    let extracted =
        java.extract(&input.files, (*emit == Form::Ir, true), Vec::new(), properties, compiler)?;
    let text = match (emit, extracted) {
        (Form::Ir, (subject, _)) => subject.ir,
        (Form::Stats, (_, None)) => {
            return refuse(
                compiler,
                "contexts are counted only in a Java program",
                "name its sources",
            );
        }
        (Form::Stats, (subject, Some(origin))) => {
            let sizes = compiler.sizes(&subject, origin, &extract.check)?;
            if extract.output.is_none() {
                return Some(Product::Sized(sizes));
            }
            sizes::text(&sizes)
        }
        (_, (mut subject, mut origin)) => {
            let options = Search::default().options(None, properties);
            if let Some(origin) = origin.as_mut().filter(|_| *emit != Form::Slice) {
                subject = compiler.close(subject, origin, options.clone())?;
            }
            let choice = (properties.context.unwrap_or_default(), *emit != Form::Bir);
            let (subject, wanted) = compiler.select((subject, origin), &extract.check, choice)?;
            let selection =
                Selection { wanted: &wanted, options, reductions: properties.reductions() };
            match emit {
                Form::Promela => compiler.promela(&subject, &selection)?,
                Form::Slice => compiler.slice(&subject, &selection)?,
                _ => compiler.bir(subject, &selection)?,
            }
        }
    };
    match &extract.output {
        Some(path) => {
            compiler.report(files::write(path, text.as_bytes())).map(|()| Product::Nothing)
        }
        None => Some(Product::Generated(text)),
    }
}
