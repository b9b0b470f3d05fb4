//! How a library's build script tells those of its users where it is.
//!
//! Cargo passes metadata only to direct dependents, but a library's own imports must be found too. So
//! the metadata is the path of a record, whose lines are the library's name, its root, and the paths of
//! its dependencies' records. The two scripts may run different releases of basl, so this form stays.

use std::env;
use std::path::{Path, PathBuf};

use super::{Dependency, Package, Packages};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files::{self, named};

/// Cargo gives it to dependents as `DEP_<links>_<KEY>`.
const KEY: &str = "BASL_LIBRARY";

/// The records of the direct dependencies of the package that is built.
fn received() -> Vec<PathBuf> {
    let is_record = |name: &str| name.starts_with("DEP_") && name.ends_with(&format!("_{KEY}"));
    let variables = env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_record));
    let mut records = Vec::from_iter(variables.map(|(_, path)| PathBuf::from(path)));
    records.sort();
    records
}

/// The package at `root`, with the libraries that Cargo has told its build script of.
pub(crate) fn packages(root: &Path) -> Result<Packages, Diagnostic> {
    let mut packages = Packages { own: files::real_path(root), ..Packages::default() };
    let dependencies = received().into_iter().map(|record| add(&record, &mut packages));
    let own =
        Package { dependencies: dependencies.collect::<Result<_, _>>()?, ..Package::default() };
    packages.by_root.insert(packages.own.clone(), own);
    Ok(packages)
}

fn add(record: &Path, packages: &mut Packages) -> Result<Dependency, Diagnostic> {
    let mend = "run `cargo clean`, and build again";
    let source = files::read_source(record).map_err(|error| error.help(mend))?;
    let [name, root, records @ ..] = &Vec::from_iter(source.text().lines())[..] else {
        let message = format!("the record of a library, {}, is damaged", named(record));
        return Err(Diagnostic::new(Code::Damaged, message).about(record).help(mend));
    };
    let root = files::real_path(root.as_ref());
    if !packages.by_root.contains_key(&root) {
        let package = Package { name: (*name).to_owned(), dependencies: Vec::new() };
        packages.by_root.insert(root.clone(), package);
        for record in records {
            let dependency = add(record.as_ref(), packages)?;
            packages.by_root.entry(root.clone()).or_default().dependencies.push(dependency);
        }
    }
    Ok(Dependency { root, obstacle: None })
}

/// Records the library at `root` in the folder `out`. Gives the metadata, as `KEY=VALUE`.
pub(crate) fn write(name: &str, root: &Path, out: &Path) -> Result<String, Diagnostic> {
    let line = |path: &Path| {
        path.to_str().filter(|text| !text.contains(['\n', '\r'])).map(str::to_owned).ok_or_else(
            || {
                let message = format!("Cargo cannot pass the path {} on", named(path));
                Diagnostic::new(Code::CannotWrite, message)
                    .about(path)
                    .help("build in a folder whose path is one line of Unicode")
            },
        )
    };
    let (record, mut text) = (out.join("basl-library"), format!("{name}\n{}\n", line(root)?));
    for dependency in received() {
        text += &(line(&dependency)? + "\n");
    }
    files::write(&record, text.as_bytes())?;
    Ok(format!("{KEY}={}", line(&record)?))
}
