//! How a library's build script tells those of its users where it is, by the metadata of `links`.
//!
//! Cargo passes that only to direct dependents, but a library's own imports must be found too. So it
//! lists every dependency below the user, each as three fields between tabs: the root of the package
//! that has it, its own root, and its name. The scripts may run different releases of basl, so this
//! form stays.

use std::env;
use std::path::{Path, PathBuf};

use super::{Dependency, Packages};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files::{self, named};

/// Cargo gives it to dependents as `DEP_<links>_<KEY>`.
const KEY: &str = "BASL_LIBRARY";
/// Stands for the root of the user, which the library does not know.
const USER: &str = ".";

/// The package at `root`, with the libraries that Cargo has told its build script of.
pub(crate) fn received(root: &Path) -> Packages {
    let mut packages = Packages { own: files::real_path(root), ..Packages::default() };
    let is_ours = |name: &str| name.starts_with("DEP_") && name.ends_with(&format!("_{KEY}"));
    let variables = env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_ours));
    for value in variables.filter_map(|(_, value)| value.into_string().ok()) {
        for &[user, root, name] in Vec::from_iter(value.split('\t')).as_chunks().0 {
            let user = if user == USER { packages.own.clone() } else { PathBuf::from(user) };
            packages.by_root.entry(root.into()).or_default().name = name.to_owned();
            let known = &mut packages.by_root.entry(user).or_default().dependencies;
            if known.iter().all(|other| other.root != Path::new(root)) {
                known.push(Dependency { root: root.into(), obstacle: None });
            }
        }
    }
    packages
}

/// The metadata, as `KEY=VALUE`, that publishes the package that is built.
pub(crate) fn metadata(name: &str, packages: &Packages) -> Result<String, Diagnostic> {
    fn field(path: &Path) -> Result<&str, Diagnostic> {
        path.to_str().filter(|text| !text.contains(['\t', '\n', '\r'])).ok_or_else(|| {
            Diagnostic::new(
                Code::CannotWrite,
                format!("Cargo cannot pass on the path {}", named(path)),
            )
            .about(path)
            .help("build in a folder whose path is Unicode, without tabs or line breaks")
        })
    }
    let mut fields = vec![USER, field(&packages.own)?, name];
    for (user, package) in &packages.by_root {
        for Dependency { root, .. } in &package.dependencies {
            fields.extend([field(user)?, field(root)?, &packages.by_root[root].name]);
        }
    }
    Ok(format!("{KEY}={}", fields.join("\t")))
}
