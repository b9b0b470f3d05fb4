//! The folders and jars in which classes are sought, in the order in which `java` would.

use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::manifest::Reference;
use super::{Fallible, Jar, has_extension, read_if_there};
use crate::base::files::cannot_read;

pub(super) struct Entry {
    pub path: PathBuf,
    /// None for a folder.
    pub jar: Option<Jar>,
    /// Whether it is an input, or has one, and is not only on the class path.
    pub is_input: bool,
    /// Whether it has the class that `--main` names, and so is the user's own.
    pub has_main: bool,
}

impl Entry {
    /// A class file, with where it is.
    pub fn class_file(&mut self, name: &str) -> Fallible<Option<(Vec<u8>, String)>> {
        let file = format!("{name}.class");
        Ok(match &mut self.jar {
            Some(jar) => jar.read(&file)?.map(|bytes| (bytes, jar.location.clone())),
            None => {
                let path = self.path.join(file);
                read_if_there(&path)?.map(|bytes| (bytes, path.display().to_string()))
            }
        })
    }
}

pub(super) struct ClassPath {
    /// By their real paths.
    pub entries: IndexMap<PathBuf, Entry>,
    release: i32,
}

/// The empty path is the current folder.
pub(super) fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
}

impl ClassPath {
    pub fn new(release: i32) -> Self {
        Self { entries: IndexMap::new(), release }
    }

    /// Adds a folder or a jar, and after a jar all that its manifest leads to.
    pub fn add(&mut self, path: &Path, is_input: bool) -> Fallible<&Entry> {
        let real = real_path(path);
        let mut pending = self.insert(path, real.is_dir(), &real)?;
        while let Some(Reference { path, is_folder }) = pending.pop() {
            // `java` passes over one that it cannot open.
            pending.extend(self.insert(&path, is_folder, &path).unwrap_or_default());
        }
        let entry = &mut self.entries[&real];
        entry.is_input |= is_input;
        Ok(entry)
    }

    /// Gives what a new jar refers to from `base`, the first last.
    fn insert(&mut self, path: &Path, is_folder: bool, base: &Path) -> Fallible<Vec<Reference>> {
        let real = real_path(path);
        if self.entries.contains_key(&real) || is_folder && !real.is_dir() {
            return Ok(Vec::new());
        }
        let jar = (!is_folder).then(|| Jar::for_release(path, self.release)).transpose()?;
        let references = jar.iter().flat_map(|jar| jar.manifest.class_path(base)).rev().collect();
        let entry = Entry { path: path.to_owned(), jar, is_input: false, has_main: false };
        self.entries.insert(real, entry);
        Ok(references)
    }

    /// Adds an entry of `--classpath`, where `FOLDER/*` stands for the jars in a folder.
    pub fn add_pattern(&mut self, pattern: &Path) -> Fallible<()> {
        if pattern.file_name().is_none_or(|name| name != "*") {
            return self.add(pattern, false).map(drop);
        }
        let folder = pattern.with_file_name(".");
        let files = fs::read_dir(&folder).map_err(|error| cannot_read(&folder, &error))?;
        let paths = files.flatten().map(|file| pattern.with_file_name(file.file_name()));
        let mut jars: Vec<_> = paths.filter(|path| has_extension(path, "jar")).collect();
        jars.sort();
        jars.iter().try_for_each(|jar| self.add(jar, false).map(drop))
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.entries.values().map(|entry| Path::new(".").join(&entry.path)).collect()
    }

    /// The classes of the jars that are inputs, once for each that has them.
    pub fn input_classes(&self) -> impl Iterator<Item = String> {
        let inputs = self.entries.values().filter(|entry| entry.is_input);
        inputs.flat_map(|entry| &entry.jar).flat_map(Jar::classes)
    }
}
