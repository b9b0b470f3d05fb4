//! Where class files come from: sources, folders, jars, the models and the JDK.

mod jar;
mod javac;
mod jdk;
mod messages;

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use super::class::{Class, Name, Origin};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::{cannot_read, named, read_up_to};
use crate::solver::{Cache, Deadline};
use crate::source::Sources;
pub(super) use jar::Jar;
pub(super) use jdk::Jdk;

/// Far above what the format allows a method, and what any compiler writes.
const MAX_CLASS_BYTES: usize = 64 << 20;

pub(crate) struct Request {
    pub main: Option<String>,
    pub class_path: Vec<PathBuf>,
    pub arguments: Vec<String>,
    /// The system properties that the user sets, each as `key=value`.
    pub properties: Vec<String>,
    /// The release of Java that sources are written in, unless it is the JDK's.
    pub release: Option<i32>,
    /// Whether models may stand in for bytecode that is slow to search.
    pub uses_shortcuts: bool,
    pub wakes_spuriously: bool,
    /// A time-out of this length expires only when no thread can move.
    pub time_threshold: Option<std::time::Duration>,
    pub wants_ir: bool,
    pub cache: Option<Cache>,
    pub deadline: Deadline,
}

enum Entry {
    Folder(PathBuf),
    /// With whether it is an input, and not only on the class path.
    Jar(Jar, bool),
}

pub(super) struct Inputs {
    pub models: Jar,
    pub jdk: Jdk,
    /// What a jar's manifest says.
    pub declared_main: Option<String>,
    /// Each with whether the user named it, or its source or folder.
    read: IndexMap<Name, (Rc<Class>, bool)>,
    class_path: Vec<Entry>,
    /// The folders in which the packages of the sources begin. Resources may lie there too.
    source_roots: IndexSet<PathBuf>,
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted))
}

pub(crate) fn is_input(path: &Path) -> bool {
    path.is_dir() || ["java", "class", "jar"].iter().any(|own| has_extension(path, own))
}

/// The files below a folder, in order, but for hidden ones and those in linked folders.
fn files_below(folder: &Path, all: &mut Vec<PathBuf>) -> Result<(), Diagnostic> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|error| cannot_read(folder, &error))?;
    entries.retain(|own| !own.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        match entry.file_type().is_ok_and(|own| own.is_dir()) {
            true => files_below(&path, all)?,
            false => all.push(path.strip_prefix(".").map_or(path.clone(), Path::to_owned)),
        }
    }
    Ok(())
}

/// A folder stands for its sources, or if it has none for its class files.
fn expand(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut all = Vec::new();
    files_below(path, &mut all)?;
    all.retain(|own| own.file_stem().is_some_and(|stem| stem != "module-info") && own.is_file());
    let kind =
        ["java", "class"].into_iter().find(|kind| all.iter().any(|own| has_extension(own, kind)));
    let Some(kind) = kind else {
        let message = format!("{} has no Java sources or class files", named(path));
        let help =
            "name a folder with `.java` or `.class` files, or name `.spad`, `.bir` or `.jar` files";
        return Err(Diagnostic::new(Code::Usage, message).about(path).help(help));
    };
    all.retain(|own| has_extension(own, kind));
    Ok(all)
}

/// The folder in which the packages begin, for a file that is `depth` packages down.
fn package_root(file: &Path, depth: usize) -> PathBuf {
    let folder = file.parent().unwrap_or(Path::new("")).to_owned();
    (0..depth).fold(folder, |folder, _| match folder.file_name() {
        Some(_) => folder.parent().unwrap_or(Path::new("")).to_owned(),
        None => folder.join(".."),
    })
}

fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>, Diagnostic> {
    let content = path.is_file().then(|| read_up_to(path, MAX_CLASS_BYTES));
    content.transpose().map_err(|error| cannot_read(path, &error))
}

fn is_same_folder(one: &Path, other: &Path) -> bool {
    let real = |folder: &Path| fs::canonicalize(Path::new(".").join(folder)).ok();
    real(one) == real(other)
}

fn read_class(path: &Path) -> Result<Class, Diagnostic> {
    let bytes = read_up_to(path, MAX_CLASS_BYTES).map_err(|error| cannot_read(path, &error))?;
    let mut class = Class::parse(bytes, Origin::User, path.display().to_string())?;
    let source = class.source_name();
    let beside = path.with_file_name(source.rsplit('/').next().unwrap_or_default());
    class.source = Some(if beside.is_file() { beside.display().to_string() } else { source });
    Ok(class)
}

pub(super) fn gather(
    paths: &[PathBuf],
    request: &Request,
    sources: &mut Sources,
) -> Result<Inputs, Vec<Diagnostic>> {
    let (mut inputs, to_compile, visible) =
        Inputs::open(paths, request).map_err(|error| vec![error])?;
    request
        .release
        .iter()
        .try_for_each(|&release| inputs.jdk.accept(release))
        .map_err(|error| vec![error])?;
    if !to_compile.is_empty() {
        let job =
            javac::Job { files: &to_compile, class_path: &visible, jdk: &inputs.jdk, request };
        for (class, is_named) in job.compile(&mut inputs.models, sources)? {
            let source = Path::new(class.source.as_deref().unwrap_or_default());
            inputs.source_roots.insert(package_root(source, class.name.matches('/').count()));
            inputs.read.insert(class.name.clone(), (Rc::new(class), is_named));
        }
    }
    Ok(inputs)
}

impl Inputs {
    /// Also gives the sources that are still to be compiled, and their class path.
    fn open(
        paths: &[PathBuf],
        request: &Request,
    ) -> Result<(Self, Vec<PathBuf>, Vec<PathBuf>), Diagnostic> {
        let (mut read, mut class_path) = (IndexMap::new(), Vec::new());
        let (mut sources, mut visible, mut declared_main) = (Vec::new(), Vec::new(), None);
        for file in paths.iter().map(|path| expand(path)).collect::<Result<Vec<_>, _>>()?.concat() {
            if has_extension(&file, "class") {
                let class = Rc::new(read_class(&file)?);
                let root =
                    Path::new(".").join(package_root(&file, class.name.matches('/').count()));
                read.entry(class.name.clone()).or_insert((class, true));
                if !visible.contains(&root) {
                    class_path.push(Entry::Folder(
                        root.components().skip(usize::from(root.is_relative())).collect(),
                    ));
                    visible.push(root);
                }
            } else if has_extension(&file, "jar") {
                let mut jar = Jar::open(&file)?;
                declared_main = declared_main.or(jar.main_class()?);
                class_path.push(Entry::Jar(jar, true));
                visible.push(file);
            } else if !sources.contains(&file) {
                sources.push(file);
            }
        }
        for path in request
            .class_path
            .iter()
            .map(|own| wildcard(own))
            .collect::<Result<Vec<_>, _>>()?
            .concat()
        {
            class_path.push(match path.is_dir() {
                true => Entry::Folder(path.clone()),
                false => Entry::Jar(Jar::open(&path)?, false),
            });
            visible.push(path);
        }
        declared_main = declared_main.filter(|_| sources.is_empty() && read.is_empty());
        let (models, jdk, source_roots) = (Jar::models()?, Jdk::find()?, IndexSet::new());
        let inputs = Self { models, jdk, declared_main, read, class_path, source_roots };
        Ok((inputs, sources, visible))
    }

    /// The classes among which `main` is sought.
    pub fn given_classes(&self) -> Vec<String> {
        let read = self.read.iter().filter(|own| own.1.1).map(|own| own.0.to_string());
        let in_jars = self.class_path.iter().flat_map(|entry| match entry {
            Entry::Jar(jar, true) => jar.classes(),
            _ => Vec::new(),
        });
        let mut all: Vec<_> = read.chain(in_jars).collect();
        all.sort();
        all.dedup();
        all
    }

    /// The same, with those that `javac` found by itself.
    pub fn listed_classes(&self) -> Vec<String> {
        self.read.keys().map(|own| own.to_string()).chain(self.given_classes()).collect()
    }

    /// A class that the user has named, or whose source they have.
    pub fn given(&self, name: &str) -> Option<Rc<Class>> {
        let (class, _) = self.read.get(name).filter(|_| !name.starts_with("java/"))?;
        Some(class.clone())
    }

    pub fn find(&mut self, name: &str) -> Result<Option<Class>, Diagnostic> {
        let mut found = self.models.class(name, Origin::Model)?;
        if found.is_none() && !name.starts_with("java/") {
            found = self.on_class_path(name)?;
        }
        if found.is_none() {
            found = self.jdk.class(name)?;
        }
        Ok(found.filter(|class| *class.name == *name))
    }

    /// The JDK's file with this key, or the contents of each on the class path. A name that ends
    /// in a slash gives an empty file for each folder.
    pub fn resources(&mut self, name: &str) -> Result<Vec<Vec<u8>>, Diagnostic> {
        let mut all = Vec::from_iter(self.jdk.resource(name)?);
        let mut parts = name.strip_suffix('/').unwrap_or(name).split('/');
        if !all.is_empty()
            || parts.any(|part| matches!(part, "" | "." | "..") || part.contains(['\\', ':']))
        {
            return Ok(all);
        }
        let below = |folder: &Path| match name.ends_with('/') {
            true => Ok(folder.join(name).is_dir().then(Vec::new)),
            false => read_if_there(&folder.join(name)),
        };
        for root in &self.source_roots {
            all.extend(below(root)?);
        }
        for entry in &mut self.class_path {
            all.extend(match entry {
                Entry::Jar(jar, _) => jar.read(name)?,
                // Sources may lie in a folder of the class path.
                Entry::Folder(folder)
                    if self.source_roots.iter().any(|root| is_same_folder(root, folder)) =>
                {
                    None
                }
                Entry::Folder(folder) => below(folder)?,
            });
        }
        let compiled = name
            .strip_suffix(".class")
            .and_then(|class| self.given(class))
            .filter(|_| all.is_empty());
        all.extend(compiled.and_then(|class| Some(class.bytes()?.to_vec())));
        Ok(all)
    }

    fn on_class_path(&mut self, name: &str) -> Result<Option<Class>, Diagnostic> {
        // A damaged file could name a class that leads out of the folder.
        let is_path = name.split('/').all(|part| !part.is_empty() && !part.contains(['.', '\\']));
        for entry in self.class_path.iter_mut().filter(|_| is_path) {
            let found = match entry {
                Entry::Jar(jar, is_input) => jar.class(name, Origin::User)?.map(|mut class| {
                    class.is_library = !*is_input;
                    class
                }),
                Entry::Folder(folder) => {
                    let path =
                        Some(folder.join(format!("{name}.class"))).filter(|own| own.is_file());
                    path.map(|path| read_class(&path)).transpose()?
                }
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }
}

/// `FOLDER/*` stands for the jars in it, as it does for `java`.
fn wildcard(entry: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if entry.file_name().is_none_or(|name| name != "*") {
        return Ok(vec![entry.to_owned()]);
    }
    let folder = entry.with_file_name(".");
    let entries = fs::read_dir(&folder).map_err(|error| cannot_read(&folder, &error))?;
    let paths = entries.flatten().map(|own| entry.with_file_name(own.file_name()));
    let mut jars: Vec<_> = paths.filter(|own| has_extension(own, "jar")).collect();
    jars.sort();
    Ok(jars)
}
