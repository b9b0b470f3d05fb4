//! Finds the installed JDK, and reads its classes from its run-time image.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::Fallible;
use super::image::Image;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files::named;
use crate::program::java::class::{Class, Origin, damaged};

const OLDEST_RELEASE: i32 = 17;
const INSTALL: &str = "install a JDK from 17 to 25 (on Debian: `apt-get install default-jdk-headless`), \
    and put its `bin` on PATH or set JAVA_HOME";

pub(in crate::program::java) struct Jdk {
    pub home: PathBuf,
    pub release: i32,
    /// All that its `release` file says.
    pub identity: String,
    image: Image,
    modules: OnceCell<Vec<String>>,
}

fn refusal(message: String) -> Diagnostic {
    Diagnostic::new(Code::NoJdk, message).help(INSTALL)
}

fn image_of(home: &Path) -> PathBuf {
    home.join("lib").join("modules")
}

fn program(name: &str) -> String {
    format!("{name}{}", env::consts::EXE_SUFFIX)
}

fn home_on_path() -> Option<PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH")?).collect();
    let found =
        |name| folders.iter().map(|folder| folder.join(program(name))).find(|path| path.is_file());
    let linked = |path: PathBuf| Some(fs::canonicalize(path).ok()?.parent()?.parent()?.to_owned());
    let first = found("javac").or_else(|| found("java")).and_then(linked);
    first.filter(|home| image_of(home).is_file()).or_else(|| {
        // What is on the path may only be a script that starts the real one.
        let output =
            Command::new(found("java")?).args(["-XshowSettings:properties", "-version"]).output();
        let settings = String::from_utf8_lossy(&output.ok()?.stderr).into_owned();
        let home = settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
        home.map(PathBuf::from)
    })
}

impl Jdk {
    pub fn find() -> Fallible<Self> {
        let chosen = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        let which = if chosen.is_some() { "JAVA_HOME" } else { "the Java on PATH" };
        let home =
            chosen.or_else(home_on_path).ok_or_else(|| refusal("no JDK was found".to_owned()))?;
        let identity = fs::read_to_string(home.join("release")).unwrap_or_default();
        let version = identity.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""));
        let release = version
            .and_then(|version| version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
        let unfit = |why: &str| refusal(format!("{which}, {}, {why}", named(&home)));
        let release = release.ok_or_else(|| unfit("is no JDK"))?;
        if release < OLDEST_RELEASE {
            return Err(unfit(&format!("is older than JDK {OLDEST_RELEASE}")));
        }
        let image = Image::open(&image_of(&home))
            .map_err(|error| unfit(&format!("cannot be read: {error}")))?;
        Ok(Self { home, release, identity, image, modules: OnceCell::new() })
    }

    /// Whether it can compile sources of a release.
    pub fn accept(&self, release: i32) -> Fallible<()> {
        if release <= self.release {
            return Ok(());
        }
        let (installed, home) = (self.release, named(&self.home));
        let message = format!("`--release {release}` is newer than JDK {installed}, in {home}");
        Err(Diagnostic::new(Code::NoJdk, message)
            .help(format!("set JAVA_HOME to a JDK {release}, or leave `--release` out")))
    }

    /// Whether it could run a class, which may otherwise need what its library lacks.
    pub fn accept_class(&self, class: &Class) -> Fallible<()> {
        let Some(release) = class.release().filter(|&release| release > self.release) else {
            return Ok(());
        };
        let (location, installed) = (&class.location, self.release);
        let message = format!(
            "`{location}` is compiled for Java {release}, which is newer than JDK {installed}, in {}",
            named(&self.home)
        );
        Err(Diagnostic::new(Code::UnknownVersion, message).about(location.as_ref()).help(format!(
            "set JAVA_HOME to a JDK {release}, or compile it with `javac -g --release {installed}`"
        )))
    }

    pub fn javac(&self) -> Fallible<PathBuf> {
        let lacking =
            || refusal(format!("{} has no `javac`, which sources need", named(&self.home)));
        let path = self.home.join("bin").join(program("javac"));
        path.is_file().then_some(path).ok_or_else(lacking)
    }

    pub fn class(&mut self, name: &str) -> Fallible<Option<Class>> {
        let Some((module, bytes)) = self.in_any_module(&format!("{name}.class"))? else {
            return Ok(None);
        };
        let location = format!("{}!/{module}/{name}.class", image_of(&self.home).display());
        Class::parse(bytes, Origin::Jdk, location).map(Some)
    }

    /// A data file by `java.home/PATH`, or a module's file by `jrt:MODULE/PATH`. The empty file
    /// `exports:MODULE/PACKAGE` is there if the module exports the package to all.
    pub fn resource(&self, key: &str) -> Fallible<Option<Vec<u8>>> {
        Ok(match key.split_once('/') {
            Some(("java.home", path)) if !path.contains("..") && !path.starts_with('/') => {
                super::read_if_there(&self.home.join(path))?
            }
            Some((place, path)) => match place.split_once(':') {
                Some(("jrt", module)) => self.in_module(module, path)?,
                Some(("exports", module)) => {
                    self.description(module)?.exports(&path.replace('.', "/")).then(Vec::new)
                }
                _ => None,
            },
            None => None,
        })
    }

    /// The classes with which its modules provide a service.
    pub fn providers(&self, service: &str) -> Fallible<Vec<String>> {
        let all =
            self.modules().iter().map(|module| Ok(self.description(module)?.providers(service)));
        Ok(all.collect::<Result<Vec<_>, Diagnostic>>()?.concat())
    }

    /// Where the `release` file lists the module of a class, unless that is `java.base`.
    pub fn module_place(&self, class: &str) -> Fallible<Option<usize>> {
        let host = class.split("$$").next().unwrap_or(class);
        let module = self.in_any_module(&format!("{host}.class"))?.map(|(module, _)| module);
        let mut all = self.modules().iter();
        Ok(all.position(|listed| Some(&**listed) == module && listed != "java.base"))
    }

    fn description(&self, module: &str) -> Fallible<Class> {
        let bytes = self.in_module(module, "module-info.class")?.unwrap_or_default();
        Class::parse(bytes, Origin::Jdk, module.to_owned())
    }

    fn modules(&self) -> &Vec<String> {
        self.modules.get_or_init(|| {
            let listed = self.identity.lines().find_map(|line| line.strip_prefix("MODULES="));
            listed.unwrap_or_default().trim_matches('"').split(' ').map(str::to_owned).collect()
        })
    }

    fn in_any_module(&self, name: &str) -> Fallible<Option<(&str, Vec<u8>)>> {
        for module in ["java.base"].into_iter().chain(self.modules().iter().map(String::as_str)) {
            if let Some(bytes) = self.in_module(module, name)? {
                return Ok(Some((module, bytes)));
            }
        }
        Ok(None)
    }

    fn in_module(&self, module: &str, name: &str) -> Fallible<Option<Vec<u8>>> {
        let found = self.image.read(&format!("/{module}/{name}"));
        let unreadable =
            |error| damaged(&image_of(&self.home).display().to_string(), &format!("{error}"));
        found.map_err(unreadable)
    }
}
