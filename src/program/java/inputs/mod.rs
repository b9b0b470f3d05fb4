//! Where class files come from: sources, folders, jars, the models and the JDK.

mod build_tool;
mod class_path;
mod image;
mod jar;
mod javac;
mod jdk;
mod manifest;
mod messages;
mod project;
mod snapshots;
mod strays;

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use indexmap::{IndexMap, IndexSet};
use walkdir::WalkDir;

use super::class::{Class, Name, Origin};
use super::descriptor::dotted;
use crate::base::deadline::Deadline;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::files::{cannot_read, named, read_up_to};
use crate::base::source::Sources;
use crate::logic::solver::Cache;
use class_path::{ClassPath, real_path};
pub(super) use jar::Jar;
pub(super) use jdk::Jdk;
pub(crate) use project::{Modules, modules};
pub(crate) use snapshots::{Snapshot, Snapshots};

type Fallible<T> = Result<T, Diagnostic>;

/// Far above what the format allows a method, and what any compiler writes.
const MAX_CLASS_BYTES: usize = 64 << 20;

#[derive(Clone)]
pub(crate) struct Request {
    /// Sources, class files, jars and folders.
    pub paths: Vec<PathBuf>,
    pub main: Option<String>,
    pub class_path: Vec<PathBuf>,
    pub arguments: Vec<String>,
    /// The system properties that the user sets, each as `key=value`.
    pub properties: Vec<String>,
    /// The release of Java that sources are written in, unless it is the JDK's.
    pub release: Option<i32>,
    pub encoding: Encoding,
    /// Whether models may stand in for bytecode that is slow to search.
    pub uses_shortcuts: bool,
    pub wakes_spuriously: bool,
    /// A time-out of this length expires only when no thread can move.
    pub time_threshold: Option<std::time::Duration>,
    pub wants_ir: bool,
    /// Where the sources are kept, if they are wanted.
    pub snapshots: Option<Snapshots>,
    pub cache: Option<Cache>,
    pub deadline: Deadline,
    pub layout: Layout,
}

/// What is found out about the inputs, and not given by the user.
#[derive(Clone, Default)]
pub(crate) struct Layout {
    /// Where the sources lie that the inputs may need, besides those beside them.
    source_folders: Vec<PathBuf>,
    /// Shared by the request's clones, so that `javac` runs once.
    compiled: Arc<OnceLock<Vec<javac::CompiledClass>>>,
}

/// The encoding of the sources.
#[derive(Clone, PartialEq)]
pub(crate) struct Encoding {
    /// As `javac` is told it.
    name: String,
    codec: &'static encoding_rs::Encoding,
}

impl Default for Encoding {
    fn default() -> Self {
        Self { name: "UTF-8".to_owned(), codec: encoding_rs::UTF_8 }
    }
}

impl std::str::FromStr for Encoding {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let labels = [name.to_owned(), name.replace('_', "-")];
        let known =
            |label: &String| encoding_rs::Encoding::for_label_no_replacement(label.as_ref());
        let unknown = "give a name such as `ISO-8859-1`, `windows-1252`, `Shift_JIS` or `UTF-16`";
        Ok(Self { name: name.to_owned(), codec: labels.iter().find_map(known).ok_or(unknown)? })
    }
}

pub(super) struct Inputs {
    pub models: Jar,
    pub jdk: Jdk,
    /// What a jar's manifest says.
    pub declared_main: Option<String>,
    read: IndexMap<Name, Rc<Class>>,
    /// Those of them that the user has named, or whose source or folder.
    named: Vec<String>,
    class_path: ClassPath,
    /// The folders in which the packages of the sources begin. Resources may lie there too.
    source_roots: IndexSet<PathBuf>,
    /// About the classes that have been read, and not yet reported.
    pub warnings: Vec<Diagnostic>,
    snapshots: Option<Snapshots>,
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub(crate) fn is_input(path: &Path) -> bool {
    path.is_dir() || ["java", "class", "jar"].iter().any(|extension| has_extension(path, extension))
}

/// The files below a folder, in order, but for hidden ones and those in linked folders.
fn files_below(folder: &Path) -> Fallible<Vec<PathBuf>> {
    let all = walk(WalkDir::new(folder)).collect::<Result<_, _>>();
    all.map_err(|error| cannot_read(folder, &error.into()))
}

fn walk(tree: WalkDir) -> impl Iterator<Item = walkdir::Result<PathBuf>> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = tree.sort_by_file_name().into_iter().filter_entry(is_shown);
    let files = entries.filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.path().is_dir()));
    files.map(|file| file.map(|file| file.path().strip_prefix(".").unwrap_or(file.path()).into()))
}

/// A folder stands for its sources, or if it has none for its class files.
fn expand(path: &Path) -> Fallible<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut all = files_below(path)?;
    all.retain(|file| file.file_stem().is_some_and(|stem| stem != "module-info") && file.is_file());
    let metadata = Path::new(".").join(path).join("META-INF");
    all.retain(|file| !Path::new(".").join(file).starts_with(&metadata));
    let kind =
        ["java", "class"].into_iter().find(|kind| all.iter().any(|file| has_extension(file, kind)));
    let Some(kind) = kind else {
        let message = format!("{} has no Java sources or class files", named(path));
        let help =
            "name a folder with `.java` or `.class` files, or name `.spad`, `.bir` or `.jar` files";
        return Err(Diagnostic::new(Code::Usage, message).about(path).help(help));
    };
    all.retain(|file| has_extension(file, kind));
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

fn read_if_there(path: &Path) -> Fallible<Option<Vec<u8>>> {
    let content = path.is_file().then(|| read_up_to(path, MAX_CLASS_BYTES));
    content.transpose().map_err(|error| cannot_read(path, &error))
}

fn read_class(
    path: &Path,
    warnings: &mut Vec<Diagnostic>,
    snapshots: Option<&Snapshots>,
) -> Fallible<Class> {
    let bytes = read_up_to(path, MAX_CLASS_BYTES).map_err(|error| cannot_read(path, &error))?;
    let mut class = Class::parse(bytes, Origin::User, path.display().to_string())?;
    let source = class.source_name();
    let beside = path.with_file_name(source.rsplit('/').next().unwrap_or_default());
    let beside = project::source_of(path, &source).filter(|_| !beside.is_file()).unwrap_or(beside);
    if !beside.is_file() {
        class.source = Some(source);
        return Ok(class);
    }
    class.source = Some(beside.display().to_string());
    let changed = |file: &Path| fs::metadata(file).and_then(|data| data.modified()).ok();
    let is_newer = changed(&beside) > changed(path);
    snapshots.into_iter().for_each(|snapshots| snapshots.keep_presumed(&beside, is_newer));
    if is_newer {
        let message = format!("{} is newer than the class files that are checked", named(&beside));
        let warning = Diagnostic::new(Code::StaleClass, message).about(&beside);
        warnings.push(warning.help("compile it again, or name the source"));
    }
    Ok(class)
}

fn two_classes(name: &str, first: &str, second: &str) -> Diagnostic {
    let name = quoted(&dotted(name));
    let message =
        format!("the inputs have two different classes {name}, in `{first}` and in `{second}`");
    Diagnostic::new(Code::Duplicate, message)
        .about(second.as_ref())
        .help("leave one out, or give it by `--classpath`, where the first of a name counts")
}

pub(super) fn gather(request: &Request, sources: &mut Sources) -> Result<Inputs, Vec<Diagnostic>> {
    sources.program_encoding = Some(request.encoding.codec);
    let (mut inputs, to_compile) = Inputs::open(request).map_err(|error| vec![error])?;
    if !to_compile.is_empty() {
        let class_path = &inputs.class_path.paths();
        let job = javac::Job { files: &to_compile, class_path, jdk: &inputs.jdk, request };
        for class in job.compile(&mut inputs.models, sources)? {
            let source = Path::new(class.source.as_deref().unwrap_or_default());
            inputs.source_roots.insert(package_root(source, class.name.matches('/').count()));
            let is_named =
                to_compile.iter().any(|file| file.display().to_string() == class.location);
            inputs.admit(class, is_named).map_err(|error| vec![error])?;
        }
    }
    let mut seen: IndexSet<_> = inputs.read.keys().map(ToString::to_string).collect();
    for name in Vec::from_iter(inputs.class_path.input_classes()) {
        if !seen.insert(name.clone()) {
            inputs.refuse_rivals(&name).map_err(|error| vec![error])?;
        }
    }
    Ok(inputs)
}

impl Inputs {
    /// The models and the JDK alone.
    pub fn new() -> Fallible<Self> {
        let (models, jdk) = (Jar::models()?, Jdk::find()?);
        let class_path = ClassPath::new(jdk.release);
        let (declared_main, read, named, source_roots, warnings, snapshots) = Default::default();
        Ok(Self {
            models,
            jdk,
            declared_main,
            read,
            named,
            class_path,
            source_roots,
            warnings,
            snapshots,
        })
    }

    /// Also gives the sources that are still to be compiled.
    fn open(request: &Request) -> Fallible<(Self, Vec<PathBuf>)> {
        let files = request.paths.iter().map(|path| expand(path));
        let files = files.collect::<Result<Vec<_>, _>>()?.concat();
        let mut inputs = Self { snapshots: Snapshots::of(request), ..Self::new()? };
        request.release.iter().try_for_each(|&release| inputs.jdk.accept(release))?;
        let (mut sources, mut declared_main) = (Vec::new(), None);
        for file in files {
            if has_extension(&file, "class") {
                let class = read_class(&file, &mut inputs.warnings, inputs.snapshots.as_ref())?;
                let root = package_root(&file, class.name.matches('/').count());
                inputs.class_path.add(root.strip_prefix(".").unwrap_or(&root), true)?;
                inputs.admit(class, true)?;
            } else if has_extension(&file, "jar") {
                let jar = inputs.class_path.add(&file, true)?.jar.as_ref();
                declared_main = declared_main.or(jar.and_then(|jar| jar.manifest.main_class()));
            } else if !sources.contains(&file) {
                sources.push(file);
            }
        }
        request.class_path.iter().try_for_each(|entry| inputs.class_path.add_pattern(entry))?;
        if let Some(main) = request.main.as_ref().map(|main| main.replace('.', "/")) {
            for entry in inputs.class_path.entries.values_mut() {
                entry.has_main = entry.class_file(&main)?.is_some();
            }
        }
        inputs.declared_main =
            declared_main.filter(|_| sources.is_empty() && inputs.read.is_empty());
        Ok((inputs, sources))
    }

    fn admit(&mut self, class: Class, is_named: bool) -> Fallible<()> {
        match self.read.get(&class.name) {
            None => {
                self.named.extend(is_named.then(|| class.name.to_string()));
                self.read.insert(class.name.clone(), Rc::new(class));
            }
            Some(first) if first.bytes() == class.bytes() => {}
            Some(first) => return Err(two_classes(&class.name, &first.location, &class.location)),
        }
        Ok(())
    }

    /// All inputs that have a class must agree on it. One that is named hides those beside others.
    fn refuse_rivals(&mut self, name: &str) -> Fallible<()> {
        let named = self.read.get(name);
        let mut first =
            named.and_then(|class| Some((class.bytes()?.to_vec(), class.location.clone())));
        let rivals = self.class_path.entries.values_mut().filter(|entry| {
            entry.is_input
                && (entry.jar.is_some() || named.is_none())
                && !name.ends_with("package-info")
        });
        for entry in rivals {
            let Some((bytes, location)) = entry.class_file(name)? else { continue };
            match &first {
                None => first = Some((bytes, location)),
                Some((known, _)) if *known == bytes => {}
                Some((_, earlier)) => return Err(two_classes(name, earlier, &location)),
            }
        }
        Ok(())
    }

    /// The classes among which `main` is sought.
    pub fn given_classes(&self) -> Vec<String> {
        let mut all: Vec<_> =
            self.named.iter().cloned().chain(self.class_path.input_classes()).collect();
        all.sort();
        all.dedup();
        all
    }

    /// The same, with those that `javac` found by itself.
    pub fn listed_classes(&self) -> Vec<String> {
        self.read.keys().map(|name| name.to_string()).chain(self.given_classes()).collect()
    }

    /// A class that the user has named, or whose source they have.
    pub fn given(&self, name: &str) -> Option<Rc<Class>> {
        self.read.get(name).filter(|_| !name.starts_with("java/")).cloned()
    }

    pub fn find(&mut self, name: &str) -> Fallible<Option<Class>> {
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
    pub fn resources(&mut self, name: &str) -> Fallible<Vec<Vec<u8>>> {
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
        for (real, entry) in &mut self.class_path.entries {
            all.extend(match &mut entry.jar {
                Some(jar) => jar.read(name)?,
                // Sources may lie in a folder of the class path.
                None if self.source_roots.iter().any(|root| real_path(root) == *real) => None,
                None => below(&entry.path)?,
            });
        }
        let compiled = name.strip_suffix(".class").and_then(|class| self.given(class));
        let compiled = compiled.filter(|_| all.is_empty());
        all.extend(compiled.and_then(|class| Some(class.bytes()?.to_vec())));
        Ok(all)
    }

    fn on_class_path(&mut self, name: &str) -> Fallible<Option<Class>> {
        // A damaged file could name a class that leads out of the folder.
        let is_path = name.split('/').all(|part| !part.is_empty() && !part.contains(['.', '\\']));
        for entry in self.class_path.entries.values_mut().filter(|_| is_path) {
            let found = match &mut entry.jar {
                Some(jar) => jar.class(name, Origin::User)?.map(|mut class| {
                    class.is_library = !entry.is_input && !entry.has_main;
                    class
                }),
                None => {
                    let path = Some(entry.path.join(format!("{name}.class")));
                    let path = path.filter(|path| path.is_file());
                    let snapshots = self.snapshots.as_ref();
                    path.map(|path| read_class(&path, &mut self.warnings, snapshots)).transpose()?
                }
            };
            if found.is_some() {
                if entry.is_input {
                    self.refuse_rivals(name)?;
                }
                return Ok(found);
            }
        }
        Ok(None)
    }
}
