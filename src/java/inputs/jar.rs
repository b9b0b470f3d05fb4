//! Reads classes from a jar.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::Path;

use zip::ZipArchive;
use zip::result::ZipError;

use super::MAX_CLASS_BYTES;
use crate::diagnostic::Diagnostic;
use crate::files::cannot_read;
use crate::java::class::{Class, Origin, damaged};

const MODELS: &[u8] = include_bytes!("../../../models/classes.jar");

trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

pub(in crate::java) struct Jar {
    archive: ZipArchive<Box<dyn Seekable>>,
    location: String,
}

impl Jar {
    fn new(content: Box<dyn Seekable>, location: String) -> Result<Self, Diagnostic> {
        let archive =
            ZipArchive::new(content).map_err(|error| damaged(&location, &error.to_string()))?;
        Ok(Self { archive, location })
    }

    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let file = File::open(path).map_err(|error| cannot_read(path, &error))?;
        Self::new(Box::new(BufReader::new(file)), path.display().to_string())
    }

    /// The built-in models, or those of someone who is working on them.
    pub fn models() -> Result<Self, Diagnostic> {
        match std::env::var_os("BASL_MODELS").filter(|path| !path.is_empty()) {
            Some(path) => Self::open(path.as_ref()),
            None => Self::new(Box::new(Cursor::new(MODELS)), "models".to_owned()),
        }
    }

    pub fn classes(&self) -> Vec<String> {
        let names = self.archive.file_names().filter_map(|own| own.strip_suffix(".class"));
        let is_class = |name: &&str| !name.starts_with("META-INF/") && *name != "module-info";
        names.filter(is_class).map(str::to_owned).collect()
    }

    pub fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, Diagnostic> {
        let mut bytes = Vec::new();
        let read = match self.archive.by_name(name) {
            Err(ZipError::FileNotFound) => return Ok(None),
            Err(error) => Err(error.into()),
            Ok(entry) => entry.take(MAX_CLASS_BYTES as u64).read_to_end(&mut bytes),
        };
        read.map(|_| Some(bytes))
            .map_err(|error| damaged(&self.location, &format!("`{name}`: {error}")))
    }

    pub fn class(&mut self, name: &str, origin: Origin) -> Result<Option<Class>, Diagnostic> {
        let Some(bytes) = self.read(&format!("{name}.class"))? else { return Ok(None) };
        let mut class = Class::parse(bytes, origin, format!("{}!/{name}.class", self.location))?;
        class.source = (origin == Origin::User).then(|| class.source_name());
        Ok(Some(class))
    }

    pub fn main_class(&mut self) -> Result<Option<String>, Diagnostic> {
        let manifest = self.read("META-INF/MANIFEST.MF")?.unwrap_or_default();
        // A line that begins with a space continues the one before.
        let text = String::from_utf8_lossy(&manifest).replace("\r\n", "\n").replace("\n ", "");
        Ok(text
            .lines()
            .find_map(|line| line.strip_prefix("Main-Class:"))
            .map(|own| own.trim().to_owned()))
    }
}
