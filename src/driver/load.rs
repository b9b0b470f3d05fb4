//! Reads a file with all that it imports, and the standard library.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::Compiler;
use super::libraries::Resolved;
use crate::base::diagnostic::{Code, Diagnostic, list, quoted};
use crate::base::files::{self, named};
use crate::base::source::{FileId, Source};
use crate::syntax::{self, ast};
use crate::typing::{Import, Module, ModuleId, Program};

const MAX_IMPORT_DEPTH: usize = 256;

macro_rules! embed {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../stdlib-abstractions/", $name)))),*]
    };
}

const STANDARD_LIBRARY: [(&str, &str); 7] = embed!(
    "numbers.basl",
    "floats.basl",
    "collections.basl",
    "arrays.basl",
    "strings.basl",
    "typestates.prop",
    "domains.basl"
);

/// The files that a run has read, so that one reached by two paths is one file.
#[derive(Default)]
pub(super) struct Shelf {
    /// The standard library's, each with its tree once that is needed.
    standard: Vec<(FileId, Option<Rc<ast::File>>)>,
    by_real_path: HashMap<PathBuf, FileId>,
    /// Each path at which an import was sought. A change at any of them could change the output.
    pub sought: Vec<PathBuf>,
    /// What Cargo has said of each manifest.
    #[cfg(feature = "cli")]
    pub packages: HashMap<PathBuf, std::sync::Arc<super::libraries::Packages>>,
}

#[cfg(feature = "cli")]
impl Shelf {
    pub fn holds(&self, path: &Path) -> bool {
        self.by_real_path.contains_key(&files::real_path(path))
    }

    pub fn forget(&mut self, path: &Path) {
        self.by_real_path.remove(&files::real_path(path));
    }
}

/// A program that is being put together.
struct Loader {
    program: Program,
    done: HashMap<FileId, ModuleId>,
    /// The files whose imports are being read, the outermost first.
    open: Vec<FileId>,
}

impl Compiler {
    pub fn read(&mut self, path: &Path) -> Result<FileId, Diagnostic> {
        let real = files::real_path(path);
        if let Some(&known) = self.shelf.by_real_path.get(&real) {
            return Ok(known);
        }
        let file = self.sources.add(match self.options.unsaved.get(&real) {
            Some(text) => files::source_of(path, text.as_bytes().to_vec())?,
            None => files::read_source(path)?,
        });
        self.shelf.by_real_path.insert(real, file);
        Ok(file)
    }

    pub fn standard_library(&mut self) -> Program {
        Program {
            modules: self.standard_trees(|_| true).into_iter().map(standard_module).collect(),
        }
    }

    pub fn standard_trees(&mut self, is_wanted: fn(&Path) -> bool) -> Vec<Rc<ast::File>> {
        if self.shelf.standard.is_empty() {
            for (name, text) in STANDARD_LIBRARY {
                let source = Source::decode(&Path::new("<standard>").join(name), text.into());
                let mut source = source.expect("the standard library is text");
                source.is_standard = true;
                self.shelf.standard.push((self.sources.add(source), None));
            }
        }
        let all = self.shelf.standard.iter_mut();
        let wanted = all.filter(|(file, _)| is_wanted(self.sources.get(*file).path()));
        let mut parse = |file| syntax::parse(&self.sources, file, &mut self.diagnostics).into();
        wanted.map(|(file, tree)| Rc::clone(tree.get_or_insert_with(|| parse(*file)))).collect()
    }

    /// `None` if an import fails, since every name from it would then be an error too.
    pub fn program(&mut self, roots: &[FileId]) -> Option<Program> {
        // The standard domains are the last module, which is read only if some file has a domain.
        let mut trees = self.standard_trees(|path| !path.ends_with("domains.basl"));
        trees.push(Rc::default());
        let program = Program { modules: trees.into_iter().map(standard_module).collect() };
        let mut loader = Loader { program, done: HashMap::new(), open: Vec::new() };
        for root in roots {
            if !loader.done.contains_key(root) {
                self.load_module(*root, &mut loader)?;
            }
        }
        let mut program = loader.program;
        if program.modules.iter().any(|module| !module.tree.domains.is_empty()) {
            program.modules.splice(..STANDARD_LIBRARY.len(), self.standard_library().modules);
        }
        Some(program)
    }

    fn load_module(&mut self, file: FileId, loader: &mut Loader) -> Option<ModuleId> {
        self.diagnostics.context.is_quiet = !loader.open.is_empty();
        let tree = syntax::parse(&self.sources, file, &mut self.diagnostics);
        self.diagnostics.context.is_quiet = false;
        loader.open.push(file);
        let mut imports = Vec::new();
        for path in &tree.imports {
            let found = self.locate(path, loader);
            let imported = self.report(found)?;
            self.sources.imported_at.entry(imported).or_insert(path.span);
            let known = loader.done.get(&imported).copied();
            let module = known.or_else(|| self.load_module(imported, loader))?;
            imports.push(Import { module, span: path.span });
        }
        loader.open.pop();
        loader.program.modules.push(Module { tree: tree.into(), imports, is_standard: false });
        loader.done.insert(file, loader.program.root());
        Some(loader.program.root())
    }

    fn locate(&mut self, import: &ast::Name, loader: &Loader) -> Result<FileId, Diagnostic> {
        if syntax::Dialect::of(Path::new(&import.text)) == syntax::Dialect::System {
            return Err(Diagnostic::new(Code::CannotRead, "a rewrite system cannot be imported")
                .at(import.span, "a `.spad` file")
                .help("move the abstractions that both need into a `.basl` file"));
        }
        let importer = self.sources.get(import.span.file).path();
        let has_claims = |path: &Path| syntax::Dialect::of(path) == syntax::Dialect::Properties;
        if has_claims(Path::new(&import.text)) && !has_claims(importer) {
            return Err(Diagnostic::new(
                Code::CannotRead,
                "only a `.prop` file can import properties",
            )
            .at(import.span, "a `.prop` file")
            .help("move the abstractions that both need into a `.basl` file"));
        }
        let path = self.seek(import, &loader.open)?;
        let file = self.read(&path).map_err(|error| error.at(import.span, "imported here"))?;
        if let Some(start) = loader.open.iter().position(|&open| open == file) {
            let cycle = loader.open[start..].iter().chain([&file]);
            let names: Vec<_> = cycle.map(|&file| named(self.sources.get(file).path())).collect();
            return Err(Diagnostic::new(
                Code::Cycle,
                format!("the imports form a cycle: {}", names.join(" imports ")),
            )
            .at(import.span, "this closes it")
            .help("remove this import, or move what the files share into another"));
        }
        if loader.open.len() > MAX_IMPORT_DEPTH {
            return Err(Diagnostic::new(
                Code::PastLimit,
                format!("imports are nested more than {MAX_IMPORT_DEPTH} deep"),
            )
            .at(import.span, "the limit is passed here")
            .help("import the files from fewer places"));
        }
        Ok(file)
    }

    /// Looks beside the importing file, then along the search path, and then in the libraries of the
    /// build that the first of the `open` files belongs to.
    fn seek(&mut self, import: &ast::Name, open: &[FileId]) -> Result<PathBuf, Diagnostic> {
        let importers =
            Vec::from_iter(open.iter().rev().map(|&file| self.sources.get(file).path().to_owned()));
        let (importer, outermost) = (&importers[0], &importers[importers.len() - 1]);
        let real = importer.is_symlink().then(|| importer.canonicalize().ok()).flatten();
        let beside = real.as_ref().unwrap_or(importer).parent().unwrap_or(Path::new("")).to_owned();
        let folders = [&beside].into_iter().chain(&self.options.search_path);
        let candidates: Vec<_> = folders.map(|folder| folder.join(&import.text)).collect();
        if let Some(found) = candidates.iter().find(|path| self.is_there(path)) {
            return Ok(found.clone());
        }
        let wanted = Path::new(&import.text);
        let packages = match self.packages(outermost) {
            Ok(packages) => packages,
            Err(_) if !may_name_crate(wanted, &candidates) => Default::default(),
            Err(error) => {
                let label =
                    "this is not beside the file or on the search path, so it may be in a crate";
                return Err(error.at(import.span, label));
            }
        };
        let resolved = packages.resolve(&importers, wanted);
        match resolved.map_err(|error| error.at(import.span, "imported here"))? {
            Resolved::In { path, .. } if self.is_there(&path) => Ok(path),
            Resolved::In { library, path } => {
                let mend = format!(
                    "correct the path, or let `include` and `exclude` in the Cargo.toml of {} keep the file",
                    quoted(&library)
                );
                Err(missing(import, &[candidates, vec![path]].concat(), &mend))
            }
            Resolved::Elsewhere { alternatives } if alternatives.is_empty() => {
                let mut mend = "correct the path, or add its folder to the search path with `-I` or `Builder::include`".to_owned();
                if may_name_crate(wanted, &candidates) {
                    mend += "; a crate must be under `[dependencies]`, have a `links` key, and call `basl::publish()` in its `build.rs`";
                }
                Err(missing(import, &candidates, &mend))
            }
            Resolved::Elsewhere { alternatives } => {
                let paths = list(alternatives.iter().map(|path| quoted(path)), "or");
                Err(missing(import, &candidates, "").help(format!("did you mean {paths}?")))
            }
        }
    }

    fn is_there(&mut self, path: &Path) -> bool {
        self.shelf.sought.push(path.to_owned());
        path.is_file() || self.options.unsaved.contains_key(&files::real_path(path))
    }
}

/// Whether an import begins with a name that is no folder where it was sought.
fn may_name_crate(import: &Path, candidates: &[PathBuf]) -> bool {
    let [Component::Normal(_), rest @ ..] = &Vec::from_iter(import.components())[..] else {
        return false;
    };
    let is_folder = |path: &PathBuf| path.ancestors().nth(rest.len()).is_some_and(Path::is_dir);
    !rest.is_empty() && !candidates.iter().any(is_folder)
}

fn standard_module(tree: Rc<ast::File>) -> Module {
    Module { tree, imports: Vec::new(), is_standard: true }
}

fn missing(import: &ast::Name, candidates: &[PathBuf], fallback: &str) -> Diagnostic {
    let wanted = Path::new(&import.text);
    let siblings: Vec<_> = candidates.iter().flat_map(|path| files::siblings(path)).collect();
    let name = wanted.file_name().unwrap_or_default().to_string_lossy();
    Diagnostic::new(Code::CannotRead, format!("there is no file {} to import", named(wanted)))
        .at(import.span, "not found")
        .note(format!("looked for {}", list(candidates.iter().map(|path| named(path)), "and")))
        .suggest(
            &name,
            siblings.iter().map(String::as_str).filter(|other| *other != name),
            fallback,
        )
}
