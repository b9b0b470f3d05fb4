//! Compiles sources with the JDK's `javac`, and keeps the class files for as long as they are valid.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::{
    Encoding, Fallible, Jar, Jdk, Request, Snapshots, files_below, has_extension, messages,
    package_root, real_path, strays, walk,
};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files::{cannot_read, read_up_to};
use crate::base::source::{MAX_FILE_BYTES, Sources};
use crate::program::java::class::{Class, Origin};
use crate::program::scratch::Scratch;

/// How the names begin of the classes that sources may use without having them.
const API: [&str; 2] = ["basl/Verify", "basl/Linearizability"];
/// In the scratch folder, the root of the copies that are compiled in the place of sources.
const COPIES: &str = "copies";
/// Annotation processors would run the user's code. The flags of the virtual machine make it start
/// sooner and reserve less memory.
const FLAGS: [&str; 14] = [
    "-g",
    "-proc:none",
    "-nowarn",
    "-Xlint:none",
    "-implicit:class",
    "-Xprefer:source",
    "-J-Duser.language=en",
    "-J-Dfile.encoding=UTF-8",
    "-J-Xmx1g",
    "-J-Xss16m",
    "-J-XX:+UseSerialGC",
    "-J-XX:TieredStopAtLevel=1",
    "-J-XX:CompressedClassSpaceSize=128m",
    "-J-XX:-UsePerfData",
];

pub(super) struct Job<'a> {
    pub files: &'a [PathBuf],
    pub class_path: &'a [PathBuf],
    pub jdk: &'a Jdk,
    pub request: &'a Request,
}

type Checked<T> = Result<T, Vec<Diagnostic>>;
type Hash = [u8; 32];
/// Class files, by their paths.
type Api = BTreeMap<String, Vec<u8>>;
/// By the real paths of their sources.
type Copies = IndexMap<PathBuf, SourceCopy>;

struct SourceCopy {
    path: PathBuf,
    /// The source, as messages name it.
    original: PathBuf,
}

/// A source that the user named.
#[derive(Serialize)]
struct Given {
    path: String,
    /// Its path below the root of the packages, as its package has it.
    name: String,
    hash: Hash,
    /// The names of its types, which tell it from another source with its `name`.
    #[serde(skip)]
    types: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct CompiledClass {
    bytes: Vec<u8>,
    source: String,
}

#[derive(Default, Serialize, Deserialize)]
struct Compiled {
    classes: Vec<CompiledClass>,
    /// The sources that `javac` found by itself, by their paths.
    found: BTreeMap<String, Hash>,
    /// The sources that it could have found. A new one can change what a name means.
    neighbours: Vec<String>,
}

fn content(path: &Path) -> io::Result<Vec<u8>> {
    read_up_to(path, MAX_FILE_BYTES)
}

/// The package that a source declares, with slashes and ending in one.
fn package_of(mut text: &str) -> String {
    loop {
        text = text.trim_start();
        let comment = [("//", "\n"), ("/*", "*/")].into_iter().find_map(|(open, close)| {
            Some(text.strip_prefix(open)?.split_once(close).map_or("", |(_, after)| after))
        });
        let Some(rest) = comment else { break };
        text = rest;
    }
    let declared =
        text.strip_prefix("package").filter(|rest| rest.starts_with(char::is_whitespace));
    let name = declared.and_then(|rest| rest.split_once(';')).map(|(name, _)| name);
    name.map(|name| name.split('.').map(|part| format!("{}/", part.trim())).collect())
        .unwrap_or_default()
}

/// The names that follow `class` and the like, but for those in comments.
fn declared_types(text: &str) -> Vec<String> {
    let code = text.lines().filter(|line| !line.trim_start().starts_with(['*', '/']));
    let code = code.map(|line| line.split_once("//").map_or(line, |(before, _)| before));
    let is_separator = |letter: char| !letter.is_alphanumeric() && !"_$".contains(letter);
    let words = code.flat_map(|line| line.split(is_separator)).filter(|word| !word.is_empty());
    let pairs = words.clone().zip(words.skip(1));
    let declared =
        pairs.filter(|(word, _)| ["class", "interface", "enum", "record"].contains(word));
    declared.map(|(_, name)| name.to_owned()).collect()
}

impl Given {
    fn declares(&self, class: &Class) -> bool {
        let unqualified = class.name.rsplit('/').next().unwrap_or_default();
        let is_within = |ty: &String| {
            unqualified
                .strip_prefix(ty)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
        };
        self.types.iter().any(is_within)
    }

    fn read(path: &Path, encoding: &Encoding) -> Fallible<Self> {
        let bytes = content(path).map_err(|error| cannot_read(path, &error))?;
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        if !file.ends_with(".java") {
            let error = Diagnostic::new(Code::Javac, "`javac` takes only `.java`, in lower case");
            return Err(error.about(path).help("rename the file"));
        }
        let (text, ..) = encoding.codec.decode(&bytes);
        let name = format!("{}{file}", package_of(&text));
        let (hash, types) = (Sha256::digest(&bytes).into(), declared_types(&text));
        Ok(Self { path: path.display().to_string(), name, hash, types })
    }
}

impl Job<'_> {
    pub fn compile(&self, models: &mut Jar, sources: &mut Sources) -> Checked<Vec<Class>> {
        let known = &self.request.layout.compiled;
        if known.get().is_none() {
            _ = known.set(self.load_or_run(models, sources)?.classes);
        }
        let parse = |CompiledClass { bytes, source }| {
            let mut class =
                Class::parse(bytes, Origin::User, source).map_err(|error| vec![error])?;
            class.source = Some(class.location.clone());
            Ok(class)
        };
        known.get().into_iter().flatten().cloned().map(parse).collect()
    }

    fn load_or_run(&self, models: &mut Jar, sources: &mut Sources) -> Checked<Compiled> {
        let given: Result<Vec<_>, _> =
            self.files.iter().map(|path| Given::read(path, &self.request.encoding)).collect();
        let given = given.map_err(|error| vec![error])?;
        let api = api(models).map_err(|error| vec![error])?;
        let roots = roots(&given, &self.request.layout.source_folders);
        let folder = env::current_dir().unwrap_or_default().display().to_string();
        let question = (
            "javac",
            (FLAGS, self.release(), &self.request.encoding.name),
            &self.jdk.identity,
            folder,
            &given,
            (&api, &self.request.layout.source_folders),
            self.request.cache.is_some().then(|| self.class_path_contents()),
        );
        let entry = self.request.cache.as_ref().map(|cache| cache.entry(&question));
        let is_current = |(path, hash): (&String, &Hash)| {
            content(path.as_ref()).is_ok_and(|bytes| Sha256::digest(bytes)[..] == hash[..])
        };
        let stored = entry.as_ref().and_then(|entry| entry.load::<Compiled>());
        let is_valid = |stored: &Compiled| {
            stored.found.iter().all(is_current)
                && stored.neighbours == neighbours(&given, &roots, &stored.found)
        };
        let compiled = match stored.filter(is_valid) {
            Some(compiled) => compiled,
            None => {
                let compiled = self.run(&given, &roots, &api, sources)?;
                entry.iter().for_each(|entry| entry.store(&compiled));
                compiled
            }
        };
        if let Some(snapshots) = Snapshots::of(self.request) {
            let all =
                given.iter().map(|source| (&source.path, &source.hash)).chain(&compiled.found);
            all.for_each(|(path, hash)| snapshots.keep_compiled(path, hash));
        }
        Ok(compiled)
    }

    fn release(&self) -> String {
        format!("--release={}", self.request.release.unwrap_or(self.jdk.release))
    }

    /// Each jar and class file of the class path, with a hash of it.
    fn class_path_contents(&self) -> Vec<(String, Option<Hash>)> {
        let files = self.class_path.iter().flat_map(|entry| {
            let all = walk(WalkDir::new(entry).follow_links(true)).flatten();
            let is_jar = entry.is_file();
            all.filter(move |file| is_jar || has_extension(file, "class") && file.is_file())
        });
        let hash = |file: &Path| Some(Sha256::digest(fs::read(file).ok()?).into());
        files.map(|file| (file.display().to_string(), hash(&file))).collect()
    }

    fn run(
        &self,
        given: &[Given],
        roots: &[PathBuf],
        api: &Api,
        sources: &mut Sources,
    ) -> Checked<Compiled> {
        let javac = self.jdk.javac().map_err(|error| vec![error])?;
        let failed = |error: io::Error| {
            let message = format!("cannot run `{}`: {error}", javac.display());
            let help = "check that it runs, and that the folder for temporary files can be written";
            vec![Diagnostic::new(Code::NoJdk, message).help(help)]
        };
        let scratch = Scratch::new().map_err(failed)?;
        let go_on = || if self.request.deadline.has_passed() { Err(()) } else { Ok(()) };
        let mut copies = Copies::new();
        loop {
            let command = self.command(&javac, scratch.path(), &copies, roots, api);
            let Ok(status) = scratch.run(&mut command.map_err(failed)?, go_on).map_err(failed)?
            else {
                let error =
                    Diagnostic::new(Code::TimedOut, "the time ran out while `javac` was running");
                return Err(vec![error.help("raise `--timeout`")]);
            };
            if status.success() {
                let out = scratch.path().join("out");
                return collect(&out, given, roots).map_err(|error| vec![error]);
            }
            let log = content(&scratch.path().join("log")).map_err(failed)?;
            let log = String::from_utf8_lossy(&log).into_owned();
            let before = copies.len();
            for file in messages::files_with_stray_bytes(&log) {
                let copy = self.copy_without_strays(file, scratch.path()).map_err(failed)?;
                let copy = copy.map(|path| SourceCopy { path, original: file.into() });
                copies.extend(copy.map(|copy| (real_path(file), copy)));
            }
            if copies.len() == before {
                let log = copies.values().fold(log, |log, copy| {
                    log.replace(&*copy.path.to_string_lossy(), &copy.original.to_string_lossy())
                });
                return Err(messages::diagnose(&log, sources));
            }
        }
    }

    /// None, if a stray byte could change what the source means.
    fn copy_without_strays(&self, file: &Path, scratch: &Path) -> io::Result<Option<PathBuf>> {
        let (codec, bytes) = (self.request.encoding.codec, content(file).unwrap_or_default());
        let (text, _) = codec.decode_without_bom_handling(&bytes);
        let text = strays::blanked_in_comments(&text);
        let Some(text) = text.filter(|_| codec.output_encoding() == codec) else { return Ok(None) };
        let folder = scratch.join(COPIES).join(package_of(&text).trim_start_matches('/'));
        let copy = folder.join(file.file_name().unwrap_or_default());
        fs::create_dir_all(folder)?;
        let (encoded, ..) = codec.encode(&text);
        fs::write(&copy, encoded).map(|()| Some(copy))
    }

    fn command(
        &self,
        javac: &Path,
        scratch: &Path,
        copies: &Copies,
        roots: &[PathBuf],
        api_files: &Api,
    ) -> io::Result<Command> {
        let (api, out) = (scratch.join("api"), scratch.join("out"));
        fs::create_dir_all(api.join("basl"))?;
        fs::create_dir_all(&out)?;
        api_files.iter().try_for_each(|(name, bytes)| fs::write(api.join(name), bytes))?;
        // A path that begins with `-` or `@` must not be taken for a flag.
        let plain = |path: &Path| Path::new(".").join(path);
        let joined = |all: &[PathBuf]| {
            env::join_paths(all.iter().map(|path| plain(path))).map_err(io::Error::other)
        };
        let encoding = &self.request.encoding.name;
        let mut words =
            vec!["-encoding".into(), encoding.into(), "-d".into(), out.into_os_string()];
        words.extend(["-cp".into(), joined(&[self.class_path, &[api]].concat())?]);
        let source_path = joined(&[&[scratch.join(COPIES)], roots].concat()).unwrap_or_default();
        words.extend(["-sourcepath".into(), source_path]);
        words.extend(self.files.iter().map(|file| {
            plain(copies.get(&real_path(file)).map_or(file, |copy| &copy.path)).into_os_string()
        }));
        let quoted = words.iter().map(|word| {
            let word = word.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
            format!("\"{}\"\n", word.replace('\n', "\\n").replace('\r', "\\r"))
        });
        fs::write(scratch.join("words"), quoted.collect::<String>())?;
        let log = fs::File::create(scratch.join("log"))?;
        let mut command = Command::new(javac);
        command.args(FLAGS).arg(self.release());
        command.arg(format!("@{}", scratch.join("words").display()));
        // In an ASCII locale, it cannot open files with other letters in their names.
        command.env("LC_ALL", "C.UTF-8").env_remove("JDK_JAVAC_OPTIONS");
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        Ok(command)
    }
}

fn api(models: &mut Jar) -> Fallible<Api> {
    let is_api = |name: &String| API.contains(&name.split('$').next().unwrap_or(name));
    let files = models.classes().into_iter().filter(is_api).map(|name| name + ".class");
    files.map(|file| Ok((file.clone(), models.read(&file)?.unwrap_or_default()))).collect()
}

fn roots(given: &[Given], others: &[PathBuf]) -> Vec<PathBuf> {
    let root =
        |source: &Given| package_root(source.path.as_ref(), source.name.matches('/').count());
    Vec::from_iter(BTreeSet::from_iter(given.iter().map(root).chain(others.iter().cloned())))
}

/// The sources in each package whose name these sources could spell.
fn neighbours(given: &[Given], roots: &[PathBuf], found: &BTreeMap<String, Hash>) -> Vec<String> {
    let paths = given.iter().map(|source| &source.path).chain(found.keys());
    let texts = Vec::from_iter(paths.filter_map(|path| content(path.as_ref()).ok()));
    let is_separator =
        |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b"_$".contains(byte);
    let words: BTreeSet<_> = texts.iter().flat_map(|text| text.split(is_separator)).collect();
    let is_named = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().as_encoded_bytes();
        let is_below = entry.depth() > 0 && entry.file_type().is_dir();
        !is_below || !name.is_ascii() || words.contains(name)
    };
    let below = |root: &PathBuf| {
        let all = WalkDir::new(Path::new(".").join(root)).follow_links(true).sort_by_file_name();
        all.into_iter().filter_entry(is_named).flatten().map(walkdir::DirEntry::into_path)
    };
    let all = roots.iter().flat_map(below);
    all.filter(|path| has_extension(path, "java")).map(|path| path.display().to_string()).collect()
}

fn collect(out: &Path, given: &[Given], roots: &[PathBuf]) -> Fallible<Compiled> {
    let mut compiled = Compiled::default();
    for file in files_below(out)? {
        let bytes = content(&file).map_err(|error| cannot_read(&file, &error))?;
        let class = Class::parse(bytes.clone(), Origin::User, file.display().to_string())?;
        let name = class.source_name();
        let namesakes = given.iter().filter(|named| named.name == name);
        let source =
            namesakes.min_by_key(|named| !named.declares(&class)).map(|named| named.path.clone());
        let source = source.unwrap_or_else(|| {
            let mut paths = roots.iter().map(|root| root.join(&name));
            let found =
                paths.find_map(|path| Some((path.display().to_string(), content(&path).ok()?)));
            // One that cannot be found is never current.
            let (path, bytes) = found.unwrap_or((name, Vec::new()));
            compiled.found.insert(path.clone(), Sha256::digest(bytes).into());
            path
        });
        compiled.classes.push(CompiledClass { bytes, source });
    }
    compiled.neighbours = neighbours(given, roots, &compiled.found);
    Ok(compiled)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_package_is_read_past_comments() {
        assert_eq!(super::package_of("// package x;\n/* y */ package a . b;"), "a/b/");
        assert_eq!(super::package_of("class packaged {}"), "");
    }
}
