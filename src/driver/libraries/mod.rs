//! Libraries: crates that publish the files of their `basl` folder, for `import "CRATE/FILE"`.
//!
//! A build script learns of them from Cargo's variables, through [`links`]. The command and the
//! language server run outside a build, so they ask Cargo, through `metadata`. Both get [`Packages`],
//! in which an import is then resolved in one way.

pub(crate) mod links;
#[cfg(feature = "cli")]
mod metadata;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Compiler, Unit};
use crate::base::diagnostic::{Code, Diagnostic, closest, list, quoted};
use crate::base::files::{self, named};

/// What a library publishes. It has one name everywhere, so that it is found without running a script.
pub(crate) const FOLDER: &str = "basl";

/// Where the libraries are learnt of. Clones share what has been learnt.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Libraries {
    /// In a build script, Cargo has told them already.
    given: Option<Arc<Packages>>,
    #[cfg(feature = "cli")]
    asked: metadata::Memory,
}

impl Libraries {
    pub fn give(&mut self, packages: Packages) {
        self.given = Some(packages.into());
    }
}

/// The packages of one build, each by the real path of its root.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Packages {
    /// The one that is built.
    own: PathBuf,
    by_root: BTreeMap<PathBuf, Package>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Package {
    name: String,
    dependencies: Vec<Dependency>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Dependency {
    root: PathBuf,
    /// Why a build script would not be told of it, and the mend.
    obstacle: Option<[String; 2]>,
}

/// What the libraries make of an import.
pub(super) enum Resolved {
    /// It names a library. The file need not exist.
    In { library: String, path: PathBuf },
    /// It names none, but these paths may be what was meant.
    Elsewhere { alternatives: Vec<String> },
}

impl Packages {
    /// Those of the library that has a file, whoever uses it, or else those of the package that is built.
    /// `importers` are the file, the one that imports it, and so on, since a link may lead out of a library.
    fn dependencies(&self, importers: &[PathBuf]) -> Vec<(&str, &Dependency)> {
        let owner = |file: &PathBuf| {
            let is_plain = file.components().all(|part| part != Component::ParentDir);
            let mut roots =
                file.ancestors().filter(|root| is_plain && file.starts_with(root.join(FOLDER)));
            let is_owner = |root: &&Path| *root == self.own || root.join(FOLDER).is_dir();
            roots.find_map(|root| self.by_root.get(root)).or_else(|| {
                files::real_path(file)
                    .ancestors()
                    .filter(is_owner)
                    .find_map(|root| self.by_root.get(root))
            })
        };
        let package = importers.iter().find_map(owner).or(self.by_root.get(&self.own));
        let all = package.into_iter().flat_map(|package| &package.dependencies);
        all.map(|dependency| (&*self.by_root[&dependency.root].name, dependency)).collect()
    }

    pub(super) fn resolve(
        &self,
        importers: &[PathBuf],
        import: &Path,
    ) -> Result<Resolved, Diagnostic> {
        let dependencies = self.dependencies(importers);
        let mut parts = import.components();
        let (first, rest) = (parts.next().map(Component::as_os_str), parts.as_path());
        let is_within = parts.all(|part| matches!(part, Component::Normal(_)));
        let is_named =
            |name: &str| is_within && rest.file_name().is_some() && first == Some(name.as_ref());
        let named_ones = Vec::from_iter(dependencies.iter().filter(|(name, _)| is_named(name)));
        let Some(&&(name, any)) = named_ones.first() else {
            return Ok(Resolved::Elsewhere { alternatives: alternatives(&dependencies, import) });
        };
        let folders = named_ones.iter().filter(|(_, dependency)| dependency.obstacle.is_none());
        let folders = folders.map(|(_, dependency)| dependency.root.join(FOLDER));
        match &Vec::from_iter(folders.filter(|folder| folder.is_dir()))[..] {
            [] => Err(unpublished(name, any)),
            [only] => Ok(Resolved::In { library: name.to_owned(), path: only.join(rest) }),
            several => {
                let message = format!("two libraries are named {}", quoted(name));
                let folders = list(several.iter().map(|folder| named(folder)), "and");
                Err(Diagnostic::new(Code::Clash, message)
                    .note(format!("they are in {folders}"))
                    .help("depend on only one of them"))
            }
        }
    }
}

fn unpublished(name: &str, dependency: &Dependency) -> Diagnostic {
    let no_folder = [
        "it has no folder `basl`",
        "put its files there, and let `include` and `exclude` in its Cargo.toml keep that folder",
    ];
    let has_folder = dependency.root.join(FOLDER).is_dir();
    let [cause, mend] =
        dependency.obstacle.clone().filter(|_| has_folder).unwrap_or(no_folder.map(String::from));
    let message = format!("nothing can be imported from the crate {}: {cause}", quoted(name));
    Diagnostic::new(Code::CannotRead, message)
        .note(format!("it is in {}", named(&dependency.root)))
        .help(mend)
}

/// The libraries' files that an import would name with a crate put before it, or with that corrected.
fn alternatives(dependencies: &[(&str, &Dependency)], import: &Path) -> Vec<String> {
    let text = import.to_string_lossy();
    let mut found = Vec::new();
    for (name, dependency) in dependencies.iter().filter(|_| import.is_relative()) {
        let misspelt = text.split_once('/').filter(|(first, _)| closest(first, [*name]).is_some());
        let paths = [&*text].into_iter().chain(misspelt.map(|(_, rest)| rest));
        let existing = paths.filter(|path| dependency.root.join(FOLDER).join(path).is_file());
        found.extend(existing.map(|path| format!("{name}/{path}")));
    }
    found.sort();
    found
}

impl Compiler {
    /// The packages of the build that a file belongs to.
    #[cfg_attr(not(feature = "cli"), expect(unused_variables))]
    pub(super) fn packages(&mut self, file: &Path) -> Result<Arc<Packages>, Diagnostic> {
        match &self.options.libraries.given {
            Some(given) => Ok(Arc::clone(given)),
            #[cfg(feature = "cli")]
            None => self.ask_cargo(file),
            #[cfg(not(feature = "cli"))]
            None => Ok(Arc::default()),
        }
    }

    /// Proves what is written in a library's file, without deriving the tables that only users need.
    pub fn prove_written(&mut self, unit: &Unit) {
        self.prove_all(unit, &vec![false; unit.abstractions.len()]);
    }
}
