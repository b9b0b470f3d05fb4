//! The standard layout of Maven and Gradle, and the programs that a project's modules make.

use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::build_tool::{Module, Tool, relative};
use super::{Encoding, Layout, Request, files_below, has_extension, real_path};
use crate::base::diagnostic::Diagnostic;

const TEST_SOURCES: &str = "src/test/java";
const TEST_CLASSES: [&str; 2] = ["target/test-classes", "build/classes/java/test"];

/// What some inputs stand for.
pub(crate) struct Modules {
    /// One for each module that has tests, or else just one.
    pub requests: Vec<Request>,
    /// Why the build tool has told nothing. That matters only if something is lacking.
    pub failure: Option<Diagnostic>,
}

/// The source of a class file that a build has made. `name` begins with its package.
pub(super) fn source_of(class_file: &Path, name: &str) -> Option<PathBuf> {
    let output = class_file
        .ancestors()
        .find(|folder| folder.ends_with("target") || folder.ends_with("build"));
    let project = output?.parent()?;
    let sources = [TEST_SOURCES, "src/main/java"].map(|root| project.join(root).join(name));
    sources.into_iter().find(|source| source.is_file())
}

/// The folder of the project that an input is, or among whose tests it lies.
fn project_of(input: &Path) -> Option<(PathBuf, Tool)> {
    let input = real_path(input);
    let is_tests = |folder: &Path| {
        TEST_CLASSES
            .into_iter()
            .chain([TEST_SOURCES])
            .any(|tests| input.starts_with(folder.join(tests)))
    };
    let mut folders = input.ancestors().filter(|&folder| folder == input || is_tests(folder));
    folders.find_map(|folder| Some((folder.to_owned(), Tool::of(folder)?)))
}

/// A module may need its siblings, which only the folders above it know.
fn describe(folder: &Path, tool: Tool, request: &Request) -> Result<Vec<Module>, Diagnostic> {
    let roots = folder.ancestors().take_while(|above| Tool::of(above) == Some(tool));
    if let Some(root) = roots.last().filter(|&root| root != folder)
        && let Ok(modules) = tool.describe(root, request.deadline)
        && modules.iter().any(|module| real_path(&module.folder).starts_with(folder))
    {
        return Ok(modules);
    }
    tool.describe(folder, request.deadline)
}

pub(crate) fn modules(mut request: Request) -> Modules {
    let project = request.paths.iter().find_map(|path| project_of(path));
    let described = project
        .filter(|_| request.class_path.is_empty())
        .map(|(folder, tool)| describe(&folder, tool, &request).map(|modules| (folder, modules)));
    let (folder, all) = match described.transpose() {
        Ok(Some(described)) => described,
        other => {
            let resources = ["src/test/resources", "src/main/resources"];
            let folders =
                request.paths.iter().flat_map(|path| resources.map(|name| path.join(name)));
            request
                .class_path
                .splice(..0, Vec::from_iter(folders.filter(|folder| folder.is_dir())));
            return Modules { requests: vec![request], failure: other.err() };
        }
    };
    let is_whole = request.paths.iter().any(|path| real_path(path) == folder);
    let chosen = all.iter().filter(|module| {
        let own = real_path(&module.folder);
        if is_whole { own.starts_with(&folder) } else { own == folder }
    });
    let with_tests =
        chosen.clone().filter(|module| module.test.iter().any(|root| has_sources(root)));
    let mut requests: Vec<_> = match is_whole {
        true => with_tests.map(|module| of_module(module, &all, &request, &folder)).collect(),
        false => chosen.clone().map(|module| of_part(module, &all, &request)).collect(),
    };
    if requests.is_empty() {
        request.class_path.extend(chosen.flat_map(|module| class_path(&[module])));
        requests.push(request);
    }
    Modules { requests, failure: None }
}

fn has_sources(folder: &Path) -> bool {
    let is_source =
        |file: &PathBuf| has_extension(file, "java") && !file.ends_with("module-info.java");
    files_below(folder).is_ok_and(|files| files.iter().any(is_source))
}

/// A module, and then those that it uses.
fn with_siblings<'m>(module: &'m Module, all: &'m [Module]) -> Vec<&'m Module> {
    let is_used = |other: &&Module| {
        module.uses.iter().chain(&module.uses_tests).any(|used| *used == other.folder)
    };
    [module].into_iter().chain(all.iter().filter(is_used)).collect()
}

fn class_path(modules: &[&Module]) -> Vec<PathBuf> {
    let resources = modules.iter().flat_map(|module| &module.resources);
    let entries = resources.chain(&modules[0].libraries);
    let is_entry = |entry: &&PathBuf| entry.is_dir() || has_extension(entry, "jar");
    IndexSet::<PathBuf>::from_iter(entries.filter(is_entry).map(|entry| relative(entry)))
        .into_iter()
        .collect()
}

/// The folders of the sources that are no tests.
fn main_sources(modules: &[&Module]) -> Vec<PathBuf> {
    let generated = modules.iter().flat_map(|module| &module.generated);
    let generated = generated.flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let written = modules.iter().flat_map(|module| module.main.iter().cloned());
    let mut roots: Vec<_> = written.chain(generated).filter(|root| has_sources(root)).collect();
    roots.sort();
    roots.iter().map(|root| relative(root)).collect()
}

/// Some of a module's tests, as sources or as class files.
fn of_part(module: &Module, all: &[Module], given: &Request) -> Request {
    let modules = with_siblings(module, all);
    let has_tests = |other: &&&Module| {
        other.folder == module.folder || module.uses_tests.contains(&other.folder)
    };
    let tests =
        modules.iter().filter(has_tests).flat_map(|other| &other.test).map(|root| relative(root));
    let mut request = Request {
        class_path: class_path(&modules),
        properties: [&module.properties[..], &given.properties].concat(),
        layout: Layout {
            source_folders: tests.chain(main_sources(&modules)).collect(),
            ..Layout::default()
        },
        ..given.clone()
    };
    let is_compiled = |path: &PathBuf| {
        TEST_CLASSES
            .iter()
            .any(|tests| real_path(path).starts_with(real_path(&module.folder).join(tests)))
    };
    if given.paths.iter().any(is_compiled) {
        let tests = TEST_CLASSES.map(|tests| module.folder.join(tests));
        let classes = tests.iter().chain(modules.iter().flat_map(|module| &module.classes));
        request
            .class_path
            .splice(..0, classes.filter(|folder| folder.is_dir()).map(|folder| relative(folder)));
    }
    if given.encoding == Encoding::default() {
        request.encoding =
            module.encoding.iter().flat_map(|name| name.parse()).next().unwrap_or_default();
    }
    request
}

/// All of a module's tests, with its sources. `folder` is the input that stands for them.
fn of_module(module: &Module, all: &[Module], given: &Request, folder: &Path) -> Request {
    let mut request = of_part(module, all, given);
    request.paths.retain(|path| real_path(path) != folder);
    let tests = module.test.iter().filter(|root| has_sources(root)).map(|root| relative(root));
    request.paths.extend(tests.chain(main_sources(&with_siblings(module, all))));
    request
}
