//! Asks `cargo metadata` for the packages around a file, and remembers the answer.
//!
//! Opening a file must be harmless. So Cargo may neither use the network nor write the lock file, and
//! it runs outside the project, whose `.cargo/config.toml` and `rust-toolchain.toml` can name programs.

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize, Serializer};
use toml::de::DeTable;

use super::{Dependency, Package, Packages};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files::{self, named};
use crate::driver::Compiler;
use crate::logic::solver::{Abandoned, supervise};

const MANIFEST: &str = "Cargo.toml";
const LOCK: &str = "Cargo.lock";
const CONFIGURATION: &str = ".cargo/config.toml";
/// `cargo fetch` mends a failure without changing any file of the project.
const LIFE_OF_A_FAILURE: Duration = Duration::from_secs(5);

/// The answers so far, by manifest.
#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct Memory(Arc<Mutex<BTreeMap<PathBuf, Answer>>>);

/// It does not wait for an answer that is under way.
impl Serialize for Memory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.try_lock().iter().flat_map(|answers| answers.iter()))
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Answer {
    /// Or what Cargo said instead.
    packages: Result<Arc<Packages>, String>,
    given_at: SystemTime,
    /// The files on which it depends, as they were.
    stamps: Vec<(PathBuf, Stamp)>,
}

/// When a file was written, and its length. `None` if it is missing.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let found = path.metadata().ok()?;
    Some((found.modified().ok()?, found.len()))
}

impl Compiler {
    /// One run keeps to one answer, since it reads a file's imports several times.
    pub(super) fn ask_cargo(&mut self, file: &Path) -> Result<Arc<Packages>, Diagnostic> {
        let file = files::real_path(file);
        let mut manifests = file.ancestors().skip(1).map(|folder| folder.join(MANIFEST));
        let Some(manifest) = manifests.find(|path| path.is_file()) else {
            return Ok(Arc::default());
        };
        if let Some(known) = self.shelf.packages.get(&manifest) {
            return Ok(Arc::clone(known));
        }
        let (memory, asked) = (self.options.libraries.asked.clone(), manifest.clone());
        let folders = manifest.ancestors().skip(1);
        self.shelf
            .sought
            .extend(folders.flat_map(|folder| [MANIFEST, LOCK].map(|name| folder.join(name))));
        let subject = format!("the dependencies in {}", named(&manifest));
        // Cargo waits for as long as another Cargo is downloading.
        let packages = match supervise(self.deadline, move || memory.recall(asked)) {
            Ok(Ok(packages)) => packages,
            Ok(Err(said)) => {
                return Err(Diagnostic::new(
                    Code::BuildTool,
                    format!("Cargo cannot list {subject}"),
                )
                .note(said)
                .help("run `cargo fetch` there, since basl never lets Cargo download or write"));
            }
            Err(Abandoned::OutOfTime) => {
                let message = format!("time ran out before Cargo listed {subject}");
                return Err(Diagnostic::new(Code::TimedOut, message)
                    .help("let other Cargo commands end, or allow more with `--timeout SECONDS`"));
            }
            Err(Abandoned::Panicked) => return Err(Diagnostic::internal("asking Cargo failed")),
        };
        self.shelf.packages.insert(manifest, Arc::clone(&packages));
        Ok(packages)
    }
}

impl Memory {
    fn recall(&self, manifest: PathBuf) -> Result<Arc<Packages>, String> {
        let mut answers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // A downloaded library, as an editor shows it, has only the dependencies that its user has fetched.
        if let Some(user) = answers.values().find(|answer| answer.has_downloaded(&manifest)) {
            return user.packages.clone();
        }
        if !answers.get(&manifest).is_some_and(Answer::is_fresh) {
            answers.insert(manifest.clone(), Answer::new(&manifest));
        }
        answers[&manifest].packages.clone()
    }
}

impl Answer {
    fn new(manifest: &Path) -> Self {
        let stamped = |path: PathBuf| (path.clone(), stamp(&path));
        // Any folder above may be the workspace's. These are stamped first, so that no edit is missed.
        let folders = manifest.ancestors().skip(1);
        let names = [MANIFEST, LOCK, CONFIGURATION];
        let above = folders.flat_map(|folder| names.map(|name| folder.join(name)));
        let mut stamps = Vec::from_iter(above.map(stamped));
        let metadata = ask(manifest);
        let all = metadata.iter().flat_map(|metadata| &metadata.packages);
        let editable = all.filter(|package| package.source.is_none());
        stamps.extend(editable.map(|package| stamped(files::real_path(&package.manifest_path))));
        let packages = metadata.map(|metadata| metadata.packages(manifest).into());
        Self { packages, given_at: SystemTime::now(), stamps }
    }

    fn has_downloaded(&self, manifest: &Path) -> bool {
        let has = |packages: &Arc<Packages>| {
            manifest.parent().is_some_and(|root| packages.by_root.contains_key(root))
        };
        self.packages.as_ref().is_ok_and(has)
            && self.stamps.iter().all(|(editable, _)| editable != manifest)
            && self.is_fresh()
    }

    fn is_fresh(&self) -> bool {
        (self.packages.is_ok() || self.given_at.elapsed().is_ok_and(|age| age < LIFE_OF_A_FAILURE))
            && self.stamps.iter().all(|(path, then)| stamp(path) == *then)
    }
}

fn ask(manifest: &Path) -> Result<Metadata, String> {
    let run = |prepare: &dyn Fn(&mut Command) -> &mut Command| {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.current_dir(manifest.ancestors().last().unwrap_or(manifest)).stdin(Stdio::null());
        // Or else rustup might install a toolchain, and Cargo would write to `target`.
        cargo.envs([("RUSTUP_AUTO_INSTALL", "0"), ("CARGO_CACHE_RUSTC_INFO", "0")]);
        let output = prepare(&mut cargo).output();
        let output = output.map_err(|error| format!("`cargo` does not run: {error}"))?;
        if output.status.success() {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let error = said.lines().find_map(|line| line.strip_prefix("error: "));
        Err(format!("Cargo says: {}", error.unwrap_or(said.trim())))
    };
    // A build downloads only the packages of its own platform.
    let version = run(&|cargo| cargo.arg("-vV"))?;
    let host = version.lines().find_map(|line| line.strip_prefix("host: "));
    let text = run(&|cargo| {
        cargo
            .args(["metadata", "--format-version=1", "--frozen", "--all-features", "--color=never"])
            .args(host.map(|host| format!("--filter-platform={host}")))
            .args(sources(manifest).iter().map(|setting| format!("--config={setting}")))
            .arg("--manifest-path")
            .arg(manifest)
    })?;
    serde_json::from_str(&text).map_err(|error| format!("its answer cannot be read: {error}"))
}

/// The project's settings that only say where packages come from, with the nearest last.
fn sources(manifest: &Path) -> Vec<String> {
    const FOLDERS: [&str; 2] = ["directory", "local-registry"];
    const OTHERS: [&str; 7] = ["replace-with", "registry", "index", "git", "branch", "tag", "rev"];
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let mut settings = Vec::new();
    for folder in manifest.ancestors().skip(1) {
        let Ok(file) = files::read_source(&folder.join(CONFIGURATION)) else { continue };
        let Ok(tables) = DeTable::parse(file.text()) else { continue };
        for kind in ["source", "registries"] {
            let named = tables.get_ref().get(kind).and_then(|table| table.get_ref().as_table());
            for (name, table) in named.into_iter().flatten() {
                for (key, value) in table.get_ref().as_table().into_iter().flatten() {
                    let value = match (&**key.get_ref(), value.get_ref().as_str()) {
                        (key, Some(path)) if FOLDERS.contains(&key) => {
                            quoted(&folder.join(path).to_string_lossy())
                        }
                        (key, Some(text)) if OTHERS.contains(&key) => quoted(text),
                        _ => continue,
                    };
                    settings.push(format!(
                        "{kind}.{}.{}={value}",
                        quoted(name.get_ref()),
                        key.get_ref()
                    ));
                }
            }
        }
    }
    settings.reverse();
    settings
}

/// As much of Cargo's answer as is needed.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Described>,
    resolve: Graph,
}

#[derive(Deserialize)]
struct Described {
    id: String,
    name: String,
    /// `None` for one that is named by its path.
    source: Option<String>,
    links: Option<String>,
    manifest_path: PathBuf,
}

#[derive(Deserialize)]
struct Graph {
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Edge>,
}

#[derive(Deserialize)]
struct Edge {
    pkg: String,
    dep_kinds: Vec<Section>,
}

#[derive(Deserialize)]
struct Section {
    /// `None` for `[dependencies]`.
    kind: Option<String>,
}

impl Metadata {
    fn packages(&self, manifest: &Path) -> Packages {
        let root = |manifest: &Path| files::real_path(manifest.parent().unwrap_or(manifest));
        let by_id = self.packages.iter().map(|one| (&one.id, (one, root(&one.manifest_path))));
        let by_id: HashMap<_, _> = by_id.collect();
        let dependency = |edge: &Edge| {
            let (described, root) = by_id.get(&edge.pkg)?;
            let obstacle = if described.links.is_none() {
                Some([
                    "it has no `links` key",
                    "add one under `[package]` in its Cargo.toml, and call `basl::publish()` in its `build.rs`",
                ])
            } else if edge.dep_kinds.iter().all(|section| section.kind.is_some()) {
                Some([
                    "it is not under `[dependencies]`",
                    "move it there, since Cargo tells a build script of no other crates",
                ])
            } else {
                None
            };
            Some(Dependency {
                root: root.clone(),
                obstacle: obstacle.map(|words| words.map(String::from)),
            })
        };
        let package = |node: &Node| {
            let (described, root) = by_id.get(&node.id)?;
            let dependencies = node.deps.iter().filter_map(dependency).collect();
            Some((root.clone(), Package { name: described.name.clone(), dependencies }))
        };
        Packages {
            own: root(manifest),
            by_root: self.resolve.nodes.iter().filter_map(package).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::driver::Options;

    #[test]
    fn clones_of_the_options_share_an_answer_until_the_manifest_changes() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name, text: &str| files::write(&folder.path().join(name), text.as_bytes());
        let manifest = "[package]\nname = \"a\"\nversion = \"0.1.0\"\n[workspace]\n";
        write(MANIFEST, manifest).unwrap();
        write("Cargo.lock", "version = 4\n[[package]]\nname = \"a\"\nversion = \"0.1.0\"\n")
            .unwrap();
        write("src/lib.rs", "").unwrap();
        let (options, file) = (Options::default(), folder.path().join("a.basl"));
        let packages = || Compiler::new(options.clone()).packages(&file).unwrap();
        let first = packages();
        assert!(Arc::ptr_eq(&first, &packages()));
        write(MANIFEST, &format!("{manifest}# An edit.\n")).unwrap();
        assert!(!Arc::ptr_eq(&first, &packages()));
    }
}
