//! Compiles sources with the JDK's `javac`, and keeps the class files for as long as they are valid.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};
use std::{env, fs, io};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Jar, Jdk, Request, files_below, has_extension, messages, package_root};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::{cannot_read, read_up_to, siblings};
use crate::java::class::{Class, Origin};
use crate::scratch::Scratch;
use crate::source::{MAX_FILE_BYTES, Sources};

const VERIFY: &str = "basl/Verify.class";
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

type Hash = [u8; 32];

/// A source that the user named.
#[derive(Serialize)]
struct Given {
    path: String,
    /// Its path below the root of the packages, as its package has it.
    name: String,
    hash: Hash,
    is_utf8: bool,
    /// A new file beside it can change what a name means.
    siblings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Compiled {
    /// Each with the path of its source.
    classes: Vec<(Vec<u8>, String)>,
    /// The sources that `javac` found by itself.
    found: Vec<(String, Hash)>,
}

fn content(path: &Path) -> io::Result<Vec<u8>> {
    read_up_to(path, MAX_FILE_BYTES)
}

/// The package that a source declares, with slashes and ending in one.
fn package_of(mut text: &str) -> String {
    loop {
        text = text.trim_start();
        let comment = [("//", "\n"), ("/*", "*/")].into_iter().find_map(|(open, close)| {
            Some(text.strip_prefix(open)?.split_once(close).map_or("", |own| own.1))
        });
        match comment {
            Some(rest) => text = rest,
            None => break,
        }
    }
    let declared =
        text.strip_prefix("package").filter(|rest| rest.starts_with(char::is_whitespace));
    let name = declared.and_then(|rest| rest.split_once(';')).map(|own| own.0);
    name.map(|name| name.split('.').map(|part| format!("{}/", part.trim())).collect())
        .unwrap_or_default()
}

impl Given {
    fn read(path: &Path) -> Result<Self, Diagnostic> {
        let bytes = content(path).map_err(|error| cannot_read(path, &error))?;
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        if !file.ends_with(".java") {
            let error = Diagnostic::new(Code::Javac, "`javac` takes only `.java`, in lower case");
            return Err(error.about(path).help("rename the file"));
        }
        let mut siblings = siblings(path);
        siblings.retain(|own| own.ends_with(".java"));
        Ok(Self {
            path: path.display().to_string(),
            name: format!("{}{file}", package_of(&String::from_utf8_lossy(&bytes))),
            hash: Sha256::digest(&bytes).into(),
            is_utf8: str::from_utf8(&bytes).is_ok(),
            siblings,
        })
    }
}

impl Job<'_> {
    /// Each class, with whether the user named its source.
    pub fn compile(
        &self,
        models: &mut Jar,
        sources: &mut Sources,
    ) -> Result<Vec<(Class, bool)>, Vec<Diagnostic>> {
        let given: Result<Vec<_>, _> = self.files.iter().map(|path| Given::read(path)).collect();
        let given = given.map_err(|error| vec![error])?;
        let verify = models.read(VERIFY).map_err(|error| vec![error])?.unwrap_or_default();
        let folder = env::current_dir().unwrap_or_default().display().to_string();
        let question = (
            "javac",
            (FLAGS, self.release()),
            &self.jdk.identity,
            folder,
            &given,
            &verify,
            self.stamps(),
        );
        let entry = self.request.cache.as_ref().map(|cache| cache.entry(&question));
        let is_current = |(path, hash): &(String, Hash)| {
            content(path.as_ref()).is_ok_and(|bytes| Sha256::digest(bytes)[..] == hash[..])
        };
        let stored = entry.as_ref().and_then(|entry| entry.load::<Compiled>());
        let compiled = match stored.filter(|own| own.found.iter().all(is_current)) {
            Some(compiled) => compiled,
            None => {
                let compiled = self.run(&given, &verify, sources)?;
                entry.iter().for_each(|entry| entry.store(&compiled));
                compiled
            }
        };
        let class = |(bytes, source): (Vec<u8>, String)| {
            let mut class =
                Class::parse(bytes, Origin::User, source.clone()).map_err(|error| vec![error])?;
            let is_named = given.iter().any(|own| own.path == source);
            class.source = Some(source);
            Ok((class, is_named))
        };
        compiled.classes.into_iter().map(class).collect()
    }

    fn release(&self) -> String {
        format!("--release={}", self.request.release.unwrap_or(self.jdk.release))
    }

    /// The size and time of each file on the class path.
    fn stamps(&self) -> Vec<(String, Option<(u64, Duration)>)> {
        let mut files = Vec::new();
        for entry in self.class_path {
            if files_below(entry, &mut files).is_err() {
                files.push(entry.clone());
            }
        }
        files.retain(|own| has_extension(own, "class") || self.class_path.contains(own));
        let stamp = |path: &Path| {
            let data = fs::metadata(path).ok()?;
            Some((data.len(), data.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()?))
        };
        files.iter().map(|path| (path.display().to_string(), stamp(path))).collect()
    }

    fn run(
        &self,
        given: &[Given],
        verify: &[u8],
        sources: &mut Sources,
    ) -> Result<Compiled, Vec<Diagnostic>> {
        let mut roots: Vec<_> = given
            .iter()
            .map(|own| package_root(own.path.as_ref(), own.name.matches('/').count()))
            .collect();
        roots.sort();
        roots.dedup();
        let javac = self.jdk.javac().map_err(|error| vec![error])?;
        let failed = |error: io::Error| {
            let error =
                Diagnostic::new(Code::NoJdk, format!("cannot run `{}`: {error}", javac.display()));
            vec![
                error.help(
                    "check that it runs, and that the folder for temporary files can be written",
                ),
            ]
        };
        let scratch = Scratch::new().map_err(failed)?;
        let mut command =
            self.command(&javac, scratch.path(), given, &roots, verify).map_err(failed)?;
        let go_on = || if self.request.deadline.has_passed() { Err(()) } else { Ok(()) };
        let Ok(status) = scratch.run(&mut command, go_on).map_err(failed)? else {
            let error =
                Diagnostic::new(Code::TimedOut, "the time ran out while `javac` was running");
            return Err(vec![error.help("raise `--timeout`")]);
        };
        if !status.success() {
            let log = content(&scratch.path().join("log")).map_err(failed)?;
            return Err(messages::diagnose(&String::from_utf8_lossy(&log), sources));
        }
        collect(&scratch.path().join("out"), given, &roots).map_err(|error| vec![error])
    }

    fn command(
        &self,
        javac: &Path,
        scratch: &Path,
        given: &[Given],
        roots: &[PathBuf],
        verify: &[u8],
    ) -> io::Result<Command> {
        let (api, out) = (scratch.join("api"), scratch.join("out"));
        fs::create_dir_all(api.join("basl"))?;
        fs::create_dir(&out)?;
        fs::write(api.join(VERIFY), verify)?;
        // A path that begins with `-` or `@` must not be taken for a flag.
        let plain = |path: &Path| Path::new(".").join(path);
        let joined = |all: &[PathBuf]| {
            env::join_paths(all.iter().map(|own| plain(own))).map_err(io::Error::other)
        };
        let encoding = if given.iter().all(|own| own.is_utf8) { "UTF-8" } else { "ISO-8859-1" };
        let mut words =
            vec!["-encoding".into(), encoding.into(), "-d".into(), out.into_os_string()];
        words.extend(["-cp".into(), joined(&[self.class_path, &[api]].concat())?]);
        words.extend(["-sourcepath".into(), joined(roots).unwrap_or_default()]);
        words.extend(self.files.iter().map(|own| plain(own).into_os_string()));
        let quoted = words.iter().map(|word| {
            let word = word.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
            format!("\"{}\"\n", word.replace('\n', "\\n").replace('\r', "\\r"))
        });
        fs::write(scratch.join("words"), quoted.collect::<String>())?;
        let log = fs::File::create(scratch.join("log"))?;
        let mut command = Command::new(javac);
        command
            .args(FLAGS)
            .arg(self.release())
            .arg(format!("@{}", scratch.join("words").display()));
        // In an ASCII locale, it cannot open files with other letters in their names.
        command.env("LC_ALL", "C.UTF-8").env_remove("JDK_JAVAC_OPTIONS");
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        Ok(command)
    }
}

fn collect(out: &Path, given: &[Given], roots: &[PathBuf]) -> Result<Compiled, Diagnostic> {
    let (mut files, mut compiled) =
        (Vec::new(), Compiled { classes: Vec::new(), found: Vec::new() });
    files_below(out, &mut files)?;
    for file in files {
        let bytes = content(&file).map_err(|error| cannot_read(&file, &error))?;
        let name =
            Class::parse(bytes.clone(), Origin::User, file.display().to_string())?.source_name();
        let source = given.iter().find(|own| own.name == name).map(|own| own.path.clone());
        let source = source.unwrap_or_else(|| {
            let mut paths = roots.iter().map(|root| root.join(&name));
            let found =
                paths.find_map(|path| Some((path.display().to_string(), content(&path).ok()?)));
            // One that cannot be found is never current.
            let (path, bytes) = found.unwrap_or((name, Vec::new()));
            compiled.found.push((path.clone(), Sha256::digest(bytes).into()));
            path
        });
        compiled.classes.push((bytes, source));
    }
    Ok(compiled)
}
