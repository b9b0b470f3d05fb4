//! The API for Cargo build scripts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fmt, fs};

use crate::base::diagnostic::{Code, Diagnostic, Renderer, quoted};
use crate::base::files;
use crate::driver::libraries::{self, links};
use crate::driver::{Compiler, Options, Untried, check_replaceable};
use crate::logic::solver::Cache;

const EXTENSIONS: [&str; 3] = ["basl", "spad", "prop"];

/// Proves and compiles each `NAME.basl`, `NAME.spad` and `NAME.prop` in `folder`, to `NAME.rs` in `OUT_DIR`.
///
/// It is short for `Builder::new().dir(folder).compile()`.
///
/// # Errors
///
/// As for [`Builder::compile`].
pub fn compile_dir(folder: impl AsRef<Path>) -> Result<(), Error> {
    Builder::new().dir(folder).compile()
}

/// Proves the files in this crate's `basl` folder, and publishes them to the crates that depend on it.
///
/// Those write `import "CRATE/FILE.basl";`, and their build scripts need nothing more. Cargo passes the
/// folder on only if this crate's manifest has a `links` key:
///
/// ```toml
/// [package]
/// name = "buckets"
/// links = "basl-buckets"
/// ```
///
/// It is short for `Builder::new().publish(true).compile()`.
///
/// # Errors
///
/// As for [`Builder::compile`], and if there is no `links` key or no file to publish.
pub fn publish() -> Result<(), Error> {
    Builder::new().publish(true).compile()
}

/// Chooses what a build script compiles, and how.
///
/// ```no_run
/// use std::time::Duration;
///
/// fn main() -> Result<(), basl::Error> {
///     basl::Builder::new()
///         .dir("specs")
///         .file("../common/signs.basl")
///         .timeout(Duration::from_secs(60))
///         .deny_warnings(true)
///         .compile()
/// }
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "nothing happens until `compile` is called"]
pub struct Builder {
    folders: Vec<PathBuf>,
    files: Vec<PathBuf>,
    out_dir: Option<PathBuf>,
    options: Options,
    deny_warnings: bool,
    verify: bool,
    publish: bool,
}

impl Builder {
    /// A builder with no input yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the `.basl` and `.spad` files that are directly in `folder`, except the hidden ones.
    pub fn dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.folders.push(folder.as_ref().to_owned());
        self
    }

    /// Adds one file.
    pub fn file(mut self, path: impl AsRef<Path>) -> Self {
        self.files.push(path.as_ref().to_owned());
        self
    }

    /// Adds `folder` to the search path, where imports that are not beside their file are sought.
    pub fn include(mut self, folder: impl AsRef<Path>) -> Self {
        self.options.search_path.push(folder.as_ref().to_owned());
        self
    }

    /// Writes to `folder` instead of `OUT_DIR`.
    pub fn out_dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.out_dir = Some(folder.as_ref().to_owned());
        self
    }

    /// Fails after this long, like `--timeout`. The default is five minutes.
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.options.timeout = limit;
        self
    }

    /// Lets the solver try this many times as hard on each question, like `--effort`.
    pub fn effort(mut self, multiplier: u32) -> Self {
        self.options.effort = multiplier.max(1);
        self
    }

    /// Accepts cells that are sound but not proved the most precise, like `--allow-widened`.
    pub fn allow_widened(mut self, allow: bool) -> Self {
        self.options.allow_unsettled = allow;
        self
    }

    /// Generates only these operations, like `--op`. Whatever is written is still proved.
    pub fn operations(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.options.operations = Some(names.into_iter().map(Into::into).collect());
        self
    }

    /// Fails on a warning, such as a loose rule. Otherwise Cargo shows it.
    pub fn deny_warnings(mut self, deny: bool) -> Self {
        self.deny_warnings = deny;
        self
    }

    /// Decides each bad set of the `.spad` files, and fails unless none can be reached.
    /// A `.spad` file that has no bad set fails too.
    pub fn verify(mut self, verify: bool) -> Self {
        self.verify = verify;
        self
    }

    /// Also proves and publishes the crate's `basl` folder, as [`publish`] does. That generates no code.
    pub fn publish(mut self, publish: bool) -> Self {
        self.publish = publish;
        self
    }

    /// Proves the inputs, writes the outputs that have changed, and tells Cargo when to run again.
    ///
    /// # Errors
    ///
    /// If an input cannot be read, has an error, or has anything in it that is not proved. No
    /// output is written then.
    pub fn compile(self) -> Result<(), Error> {
        // These come first, so that Cargo runs the script again when a failure is mended.
        self.folders.iter().chain(&self.files).for_each(|path| rerun_if_changed(path));
        let cargo_folder = env::var_os("OUT_DIR").map(PathBuf::from);
        let proofs = cargo_folder.as_ref().map(|folder| Cache::new(folder.join("basl-proofs")));
        let mut compiler = Compiler::new(Options { cache: proofs, ..self.options.clone() });
        let mut traces = String::new();
        let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        let packages = package.as_deref().map(links::received).unwrap_or_default();
        compiler.options.libraries.give(packages);
        compiler.guarded(|compiler| self.run(compiler, cargo_folder.as_deref(), &mut traces));
        let changing = [&package, &cargo_folder, &self.out_dir].into_iter().flatten();
        let changing: Vec<_> = changing.filter_map(|path| path.canonicalize().ok()).collect();
        let sought = compiler.sought_paths().iter();
        let imported: BTreeSet<_> = sought.filter_map(|path| watchable(path, &changing)).collect();
        imported.iter().for_each(|path| rerun_if_changed(path));
        let diagnostics = compiler.diagnostics.in_order(&compiler.sources);
        let mut renderer = Renderer::new(&compiler.sources, false);
        if self.has_failed(&compiler) {
            let report: String =
                diagnostics.iter().map(|found| renderer.full(found) + "\n").collect();
            return Err(Error::new(report + &traces));
        }
        diagnostics.iter().for_each(|found| println!("cargo:warning={}", renderer.short(found)));
        Ok(())
    }

    fn has_failed(&self, compiler: &Compiler) -> bool {
        compiler.diagnostics.errors() > 0
            || self.deny_warnings && compiler.diagnostics.tally()[1] > 0
    }

    fn run(
        &self,
        compiler: &mut Compiler,
        cargo_folder: Option<&Path>,
        traces: &mut String,
    ) -> Option<()> {
        let folder = self.out_dir.as_deref().or(cargo_folder).ok_or_else(|| {
            Diagnostic::new(Code::Usage, "`OUT_DIR` is not set")
                .help("call this from a build script, or choose a folder with `Builder::out_dir`")
        });
        let folder = compiler.report(folder)?;
        let sources = compiler.report(self.sources_by_output(folder))?;
        let library = compiler.report(self.publish.then(Library::of_this_crate).transpose())?;
        if sources.is_empty() && library.is_none() {
            let help = "add a `.basl` file, or name its folder";
            let warning = Diagnostic::new(Code::NothingDefined, "there is nothing to compile");
            compiler.diagnostics.push(warning.help(help));
        }
        let units: Vec<_> = sources.values().map(|source| compiler.load(source)).collect();
        let generate = |unit| {
            let (text, model) = compiler.rust(std::slice::from_ref(unit))?;
            if let Some(model) = model.filter(|_| self.verify) {
                let models = [compiler.report(model.with_bad_sets())?];
                let outcomes = compiler.verify(&models, &[], &Default::default()).into_iter();
                let reached = outcomes.filter(|outcome| !outcome.trace().is_empty());
                traces.extend(reached.map(|outcome| format!("{outcome}\n")));
            }
            Some(text)
        };
        let texts: Vec<_> = units.iter().flatten().map(generate).collect();
        let published = library
            .iter()
            .flat_map(|library| &library.files)
            .map(|path| compiler.load(path).inspect(|unit| compiler.prove_written(unit)));
        let units = Vec::from_iter(units.into_iter().chain(published));
        let units: Vec<_> = units.into_iter().collect::<Option<_>>()?;
        compiler.check_chosen_operations(&units)?;
        compiler.prove_generics(&units, Untried::Warns);
        if self.has_failed(compiler) {
            return None;
        }
        compiler.report(sources.keys().try_for_each(|output| check_replaceable(output)))?;
        for (output, text) in sources.keys().zip(texts) {
            compiler.report(files::write(output, text?.as_bytes()))?;
        }
        if let Some(cargo_folder) = cargo_folder {
            compiler.report(forget_removed_sources(cargo_folder, &sources))?;
        }
        library.iter().for_each(|library| println!("cargo::metadata={}", library.metadata));
        Some(())
    }

    fn sources_by_output(&self, folder: &Path) -> Result<BTreeMap<PathBuf, PathBuf>, Diagnostic> {
        let mut all = self.files.clone();
        for folder in &self.folders {
            all.extend(entries_in(folder)?.into_iter().filter(|path| is_source(path)));
        }
        all.sort();
        let mut sources = BTreeMap::new();
        for source in all {
            let output = files::output_for(&source, folder, "rs");
            if let Some(other) = sources.insert(output.clone(), source.clone())
                && other.canonicalize().ok() != source.canonicalize().ok()
            {
                return Err(files::shared_output(&other, &source, &output));
            }
        }
        Ok(sources)
    }
}

/// The crate that is built, as a library.
struct Library {
    /// What its users are told, once its files are proved.
    metadata: String,
    files: Vec<PathBuf>,
}

impl Library {
    fn of_this_crate() -> Result<Self, Diagnostic> {
        let (Ok(name), Some(root)) =
            (env::var("CARGO_PKG_NAME"), env::var_os("CARGO_MANIFEST_DIR"))
        else {
            return Err(Diagnostic::new(Code::Usage, "only a build script can publish files")
                .help("call this from the crate's `build.rs`"));
        };
        let (root, folder) = (PathBuf::from(root), Path::new(libraries::FOLDER));
        // With the full path, Cargo also runs the script again when the crate has been moved or copied.
        rerun_if_changed(&root.join(folder));
        if env::var_os("CARGO_MANIFEST_LINKS").is_none_or(|links| links.is_empty()) {
            let message = format!(
                "{} has no `links` key, so Cargo would tell no crate of its files",
                quoted(&name)
            );
            return Err(Diagnostic::new(Code::Usage, message)
                .about(&root.join("Cargo.toml"))
                .help(format!("add `links = \"basl-{name}\"` under `[package]` in Cargo.toml")));
        }
        let files = importable_below(folder)?;
        if files.is_empty() {
            let message =
                format!("{} has no `.basl` or `.prop` file in a folder `basl`", quoted(&name));
            return Err(Diagnostic::new(Code::CannotRead, message).about(&root.join(folder)).help(
                "put its files there, and let `include` and `exclude` in Cargo.toml keep that folder in the package",
            ));
        }
        Ok(Self { metadata: links::metadata(&name, &links::received(&root))?, files })
    }
}

/// The files that can be imported from a folder, at any depth. Links may lead to a folder again.
fn importable_below(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let (mut pending, mut seen, mut found) = (vec![folder.to_owned()], BTreeSet::new(), Vec::new());
    while let Some(next) = pending.pop() {
        if next.is_dir() && seen.insert(files::real_path(&next)) {
            pending.extend(entries_in(&next)?);
        } else if is_source(&next) && next.extension().is_some_and(|found| found != "spad") {
            found.push(next);
        }
    }
    found.sort();
    Ok(found)
}

/// Those that are not hidden.
fn entries_in(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|error| files::cannot_read(folder, &error))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    Ok(entries.iter().map(fs::DirEntry::path).collect())
}

fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|found| EXTENSIONS.iter().any(|e| found == *e)) && !path.is_dir()
}

/// Cargo takes a missing path for one that always changes, so the nearest folder stands for it.
/// Cargo also scans all of a folder, so that must hold none of those that each build is `changing`.
fn watchable<'a>(path: &'a Path, changing: &[PathBuf]) -> Option<&'a Path> {
    let (nearest, real) =
        path.ancestors().find_map(|path| Some((path, path.canonicalize().ok()?)))?;
    (!changing.iter().any(|folder| folder.starts_with(&real))).then_some(nearest)
}

/// Cargo watches all of a folder. A path that does not fit on a line is watched through an ancestor.
fn rerun_if_changed(path: &Path) {
    let fits = |text: &&str| !text.contains(['\n', '\r']) && text.trim() == *text;
    let watched = path.ancestors().find_map(|path| path.to_str().filter(fits));
    println!("cargo:rerun-if-changed={}", watched.filter(|text| !text.is_empty()).unwrap_or("."));
}

/// Deletes outputs whose source is gone, or a crate would go on building from a stale table.
///
/// The record covers every call in a build script, so that one call spares another's outputs.
fn forget_removed_sources(
    cargo_folder: &Path,
    sources: &BTreeMap<PathBuf, PathBuf>,
) -> Result<(), Diagnostic> {
    let record = cargo_folder.join("basl-outputs");
    let stored = fs::read(&record).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok());
    let mut known: BTreeMap<PathBuf, PathBuf> = stored.unwrap_or_default();
    known.extend(sources.clone());
    known.retain(|output, source| {
        source.exists()
            || output.exists()
                && check_replaceable(output).is_ok()
                && fs::remove_file(output).is_err()
    });
    // A path that is not Unicode cannot be recorded, nor can it be named by `include!`.
    known.retain(|output, source| output.to_str().and(source.to_str()).is_some());
    files::write(&record, &postcard::to_stdvec(&known).expect("text can be serialised"))
}

/// Why a build failed, or a table was refused.
///
/// Both `Display` and `Debug` give the full diagnostics, so `?` and `unwrap` are equally readable.
pub struct Error {
    report: String,
}

impl Error {
    pub(crate) fn new(report: String) -> Self {
        Self { report }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.report.trim_end())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "basl could not prove its input\n\n{self}")
    }
}

impl std::error::Error for Error {}
