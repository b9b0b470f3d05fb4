//! Reads classes from a jar.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::Path;

use zip::ZipArchive;
use zip::result::ZipError;

use super::manifest::Manifest;
use super::{Fallible, MAX_CLASS_BYTES};
use crate::base::files::cannot_read;
use crate::program::java::class::{Class, Origin, damaged};

const MODELS: &[u8] = include_bytes!("../../../../models/classes.jar");
const VERSIONS: &str = "META-INF/versions/";
const OLDEST_VERSION: i32 = 8;

trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

pub(in crate::program::java) struct Jar {
    archive: ZipArchive<Box<dyn Seekable>>,
    pub(super) location: String,
    pub(super) manifest: Manifest,
    /// The folders whose files take the place of the others, the oldest release first.
    versions: Vec<String>,
}

impl Jar {
    fn new(content: Box<dyn Seekable>, location: String) -> Fallible<Self> {
        let archive =
            ZipArchive::new(content).map_err(|error| damaged(&location, &error.to_string()))?;
        Ok(Self { archive, location, manifest: Manifest::default(), versions: Vec::new() })
    }

    fn open(path: &Path) -> Fallible<Self> {
        let file = File::open(path).map_err(|error| cannot_read(path, &error))?;
        Self::new(Box::new(BufReader::new(file)), path.display().to_string())
    }

    /// As a JDK of this release sees it.
    pub(super) fn for_release(path: &Path, release: i32) -> Fallible<Self> {
        let mut jar = Self::open(path)?;
        let is_manifest = |name: &&str| name.eq_ignore_ascii_case("META-INF/MANIFEST.MF");
        let manifest = jar.archive.file_names().find(is_manifest).map(str::to_owned);
        if let Some(name) = manifest {
            jar.manifest = Manifest::parse(&jar.read(&name)?.unwrap_or_default());
        }
        if jar.manifest.is_multi_release() {
            let version = |name: &str| {
                let (version, _) = name.strip_prefix(VERSIONS)?.split_once('/')?;
                version.parse().ok()
            };
            let all: BTreeSet<i32> = jar.archive.file_names().filter_map(version).collect();
            let usable = all.range(OLDEST_VERSION..=release);
            jar.versions = usable.map(|version| format!("{VERSIONS}{version}/")).collect();
        }
        Ok(jar)
    }

    /// The built-in models, or those of someone who is working on them.
    pub fn models() -> Fallible<Self> {
        match std::env::var_os("BASL_MODELS").filter(|path| !path.is_empty()) {
            Some(path) => Self::open(path.as_ref()),
            None => Self::new(Box::new(Cursor::new(MODELS)), "models".to_owned()),
        }
    }

    pub fn classes(&self) -> Vec<String> {
        let files = self.archive.file_names().filter_map(|file| file.strip_suffix(".class"));
        let names = files.map(|name| {
            self.versions.iter().find_map(|folder| name.strip_prefix(folder)).unwrap_or(name)
        });
        let is_class = |name: &&str| !name.starts_with("META-INF/") && *name != "module-info";
        BTreeSet::from_iter(names.filter(is_class)).into_iter().map(str::to_owned).collect()
    }

    pub fn read(&mut self, name: &str) -> Fallible<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        let folders = self.versions.iter().rev().filter(|_| !name.starts_with("META-INF/"));
        let mut files = folders.map(|folder| format!("{folder}{name}"));
        let newest = files.find(|file| self.archive.index_for_name(file).is_some());
        let read = match self.archive.by_name(newest.as_deref().unwrap_or(name)) {
            Err(ZipError::FileNotFound) => return Ok(None),
            Err(error) => Err(error.into()),
            Ok(entry) => entry.take(MAX_CLASS_BYTES as u64).read_to_end(&mut bytes),
        };
        read.map(|_| Some(bytes))
            .map_err(|error| damaged(&self.location, &format!("`{name}`: {error}")))
    }

    pub fn class(&mut self, name: &str, origin: Origin) -> Fallible<Option<Class>> {
        let Some(bytes) = self.read(&format!("{name}.class"))? else { return Ok(None) };
        let mut class = Class::parse(bytes, origin, format!("{}!/{name}.class", self.location))?;
        class.source = (origin == Origin::User).then(|| class.source_name());
        Ok(Some(class))
    }
}
