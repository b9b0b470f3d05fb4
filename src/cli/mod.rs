//! The `basl` command. It presents what the driver finds, and decides nothing.

mod arguments;
mod contexts;
mod decisions;
mod doc;
mod examples;
mod json;
mod junit;
mod library;
mod program;
mod progress;
mod project;
mod report;
mod results;
mod sarif;
mod saved;
mod summary;
mod text;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::abstraction::{Table, Unsound};
use crate::base::diagnostic::{Code, Diagnostic, Verdict};
use crate::base::source::Sources;
use crate::codegen::smtlib;
use crate::driver::commands::check::Checked;
use crate::driver::commands::emit::{Destination, Language};
use crate::driver::generics::ProvedGeneric;
use crate::driver::{Compiler, Options, Unit, Untried};
use crate::logic::solver;
use crate::program::driver::{ContextCounts, Verification};
use crate::program::solver::SERVER_ARGUMENT;
use crate::spad::{Model, Outcome};
use crate::views::domains;
use arguments::{Arguments, Build, Command, Format, Verify};

/// What a command gives, besides diagnostics.
enum Product {
    Nothing,
    Checked {
        proved: Vec<Unit>,
        generic: Vec<ProvedGeneric>,
        unsound: Vec<Unsound>,
        models: Vec<Model>,
    },
    Verified(Vec<Outcome>),
    Decided {
        verification: Verification,
        wants_cost: bool,
    },
    Counted(ContextCounts),
    Tables(Vec<Table>, Vec<domains::Summary>),
    Derived(Vec<domains::Written>),
    Generated(String),
    Fixed(Vec<FixedFile>),
    /// The files that were rewritten.
    Formatted(Vec<PathBuf>),
    Library {
        entries: Vec<library::Entry>,
        is_named: bool,
    },
}

struct FixedFile {
    path: PathBuf,
    /// Those that were wrong.
    cells: Vec<Unsound>,
    blocks: Vec<domains::Written>,
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().collect();
    if words.len() == 2 && words[1] == SERVER_ARGUMENT {
        return ExitCode::from(u8::from(solver::serve(io::stdin(), io::stdout()).is_err()));
    }
    let format = Format::requested(&words);
    let mut compiler = Compiler::new(Options::default());
    let verdict = match parse(&words, format, &mut compiler.sources) {
        Ok((Arguments { command: command @ Command::Lsp { .. }, .. }, _)) => {
            return crate::lsp::serve(command.options());
        }
        Ok((Arguments { command, format }, words)) => {
            let mut compiler = Compiler::new(command.options());
            let product = compiler.guarded(|compiler| run(&command, &words, format, compiler));
            present(&compiler, &product.unwrap_or(Product::Nothing), format)
        }
        Err(error) => {
            compiler.diagnostics.push(error);
            present(&compiler, &Product::Nothing, format)
        }
    };
    ExitCode::from(match verdict {
        Verdict::Holds => 0,
        Verdict::Violated => 1,
        Verdict::Error => 2,
        Verdict::Unknown => 3,
    })
}

/// With the words of the project file, if the job is in one.
fn parse(
    words: &[OsString],
    format: Format,
    sources: &mut Sources,
) -> Result<(Arguments, Vec<OsString>), Diagnostic> {
    let parse = |words: &[OsString]| {
        Arguments::try_parse_from(words).map_err(|error| {
            match format == Format::Human || !error.use_stderr() {
                true => error.exit(),
                false => Diagnostic::new(Code::Usage, cause(&error)).help("see `basl --help`"),
            }
        })
    };
    let given = parse(words)?;
    let Some(project) = given.command.project() else { return Ok((given, words.to_vec())) };
    let words = project::expand(words, project.path.as_deref(), sources)?;
    Ok((parse(&words)?, words))
}

fn cause(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines = text.trim_start_matches("error: ").lines().map(str::trim);
    let cause =
        lines.take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    cause.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

fn run(command: &Command, words: &[OsString], format: Format, compiler: &mut Compiler) -> Product {
    match command {
        Command::Check(input) => check(&input.files, compiler),
        Command::Table { input, against } => table(&input.files, against.as_deref(), compiler),
        Command::Derive { input, blocks } => {
            let status = progress::Status::new(format);
            let derived = input.files.iter().filter_map(|path| {
                let derived =
                    compiler.derive(path, blocks, &|domain, block| status.show(domain, block))?;
                Some(
                    derived
                        .iter()
                        .map(|derived| domains::Written::new(path, derived))
                        .collect::<Vec<_>>(),
                )
            });
            Product::Derived(derived.flatten().collect())
        }
        Command::Build(arguments) => {
            build(arguments, compiler).map_or(Product::Nothing, Product::Generated)
        }
        Command::Doc(arguments) => {
            doc::run(arguments, compiler).map_or(Product::Nothing, Product::Generated)
        }
        Command::Extract(extract) => {
            program::extract(extract, compiler).unwrap_or(Product::Nothing)
        }
        Command::Verify(arguments) => {
            verify(arguments, words, format, compiler).unwrap_or(Product::Nothing)
        }
        &Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "basl", &mut script);
            Product::Generated(String::from_utf8_lossy(&script).into_owned())
        }
        Command::Fmt { files, check } => {
            let changed = files.iter().filter(|path| compiler.format(path, *check) == Some(true));
            Product::Formatted(changed.cloned().collect())
        }
        Command::Library { name } => {
            let entries = library::entries(compiler, name.as_deref());
            Product::Library { entries, is_named: name.is_some() }
        }
        Command::Fix(input) => fix(&input.files, format, compiler),
        Command::Lsp { .. } => unreachable!("a server has no product to present"),
    }
}

fn table(files: &[PathBuf], against: Option<&Path>, compiler: &mut Compiler) -> Product {
    let units: Vec<_> = files.iter().filter_map(|path| compiler.load(path)).collect();
    if units.len() == files.len() {
        compiler.prove_generics(&units, Untried::Warns);
    }
    let old = against.and_then(|path| compiler.load(path));
    let (mut tables, mut summaries) = (Vec::new(), Vec::new());
    for unit in &units {
        let Some(proved) = compiler.tables(unit) else { continue };
        tables.extend(proved);
        for domain in unit.domains.defined() {
            let assessments = compiler.assess(unit, domain, old.as_ref());
            summaries.push(domains::Summary::new(&unit.domains, domain, &assessments));
        }
    }
    Product::Tables(tables, summaries)
}

fn fix(files: &[PathBuf], format: Format, compiler: &mut Compiler) -> Product {
    let status = progress::Status::new(format);
    let fixed = files.iter().map(|path| {
        let mended = compiler.fix(path, &|domain, block| status.show(domain, block));
        let blocks =
            mended.blocks.iter().map(|derived| domains::Written::new(path, derived)).collect();
        FixedFile { path: path.clone(), cells: mended.unsound, blocks }
    });
    let fixed = fixed.filter(|file| !file.cells.is_empty()).collect();
    if let (Some(as_left), _) = compiler.aside(|compiler| compiler.load_all(files)) {
        compiler.prove_generics(&as_left, Untried::IsUnknown);
    }
    Product::Fixed(fixed)
}

fn verify(
    verify: &Verify,
    words: &[OsString],
    format: Format,
    compiler: &mut Compiler,
) -> Option<Product> {
    compiler.report(verify.report.as_deref().map_or(Ok(()), report::check_path))?;
    let mut product = if verify.is_of_program() {
        program::verify(verify, format, compiler).unwrap_or(Product::Nothing)
    } else if verify.has_program_flags() {
        let error = Diagnostic::new(Code::Usage, "a flag for programs is given without a program");
        return compiler
            .report(Err(error.help("`basl verify --help` says which flags are for what")));
    } else {
        let models = compiler.models(&verify.input.files, &verify.check).unwrap_or_default();
        let outcomes = compiler.verify(&models, &verify.check, &verify.options());
        if verify.emit.is_some() && !models.is_empty() {
            let files: Vec<_> = models.iter().map(|model| &*model.system.file).collect();
            let invariants = smtlib::invariants(outcomes.iter().map(|outcome| &outcome.found));
            return Some(Product::Generated(smtlib::preamble(&files.join(", ")) + &invariants));
        }
        Product::Verified(outcomes)
    };
    if let Some(path) = &verify.report {
        // A failure here must not cost the user the verdicts.
        compiler.guarded(|compiler| {
            report::write(path, &verify.input.files, words, &mut product, compiler)
        });
    }
    Some(product)
}

fn check(files: &[PathBuf], compiler: &mut Compiler) -> Product {
    let units: Vec<_> = files.iter().filter_map(|path| compiler.load(path)).collect();
    let Checked { proved, generic, unsound, models, .. } = compiler.check(units, files.len());
    Product::Checked { proved, generic, unsound, models }
}

/// The text for standard output, if that is where it goes.
fn build(build: &Build, compiler: &mut Compiler) -> Option<String> {
    let units = compiler.load_all(&build.input.files)?;
    compiler.check_chosen_operations(&units)?;
    compiler.prove_generics(&units, Untried::Warns);
    if compiler.diagnostics.errors() > 0 && !matches!(build.language(), Language::Smtlib) {
        return None;
    }
    let Some(path) = &build.output else { return compiler.emit(&units, build.language(), None) };
    compiler.emit_to(&units, build.language(), &Destination { path, only_check: build.check });
    None
}

fn present(compiler: &Compiler, product: &Product, format: Format) -> Verdict {
    let mut out = BufWriter::new(io::stdout().lock());
    if format != Format::Json {
        // The exit code tells the verdict even where standard error is closed.
        let _ = text::write_diagnostics(compiler, format);
    }
    let written = match format {
        Format::Json => json::write(&mut out, compiler, product),
        Format::Sarif => sarif::write(&mut out, compiler, product),
        Format::Junit => junit::write(&mut out, compiler, product),
        Format::Human | Format::Short => text::write(&mut out, compiler, product, format),
    };
    match written.and_then(|()| out.flush()) {
        // A reader that has seen enough, such as `head`, changes no verdict.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let code = Code::CannotWrite.as_str();
            let _ = writeln!(io::stderr(), "error[{code}]: cannot write the output: {error}");
            Verdict::Error
        }
        _ => compiler.diagnostics.verdict(),
    }
}
