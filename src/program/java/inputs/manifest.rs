//! What a jar's manifest says of the jar as a whole.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

/// The lines of its main section.
#[derive(Default)]
pub(super) struct Manifest(Vec<String>);

/// An entry of `Class-Path`.
pub(super) struct Reference {
    pub path: PathBuf,
    pub is_folder: bool,
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Self {
        let mut lines = Vec::<Vec<u8>>::new();
        let ended = bytes.split(|&byte| byte == b'\n');
        let ended = ended.map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        let all = ended.flat_map(|line| line.split(|&byte| byte == b'\r'));
        for line in all.take_while(|line| !line.is_empty()) {
            // A line may be continued in the middle of a character.
            match (line.strip_prefix(b" "), lines.last_mut()) {
                (Some(rest), Some(last)) => last.extend(rest),
                _ => lines.push(line.to_vec()),
            }
        }
        Self(lines.iter().map(|line| String::from_utf8_lossy(line).into_owned()).collect())
    }

    fn value(&self, wanted: &str) -> Option<&str> {
        let mut attributes = self.0.iter().filter_map(|line| line.split_once(':'));
        attributes.rfind(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, text)| text.trim())
    }

    pub fn main_class(&self) -> Option<String> {
        self.value("Main-Class").map(str::to_owned)
    }

    pub fn is_multi_release(&self) -> bool {
        self.value("Multi-Release").is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    /// Each entry is a URL, relative to the jar. Like `java`, this leaves out all but files.
    pub fn class_path(&self, jar: &Path) -> Vec<Reference> {
        let reference = |url: &str| {
            let path = match url.split_once(':').filter(|(scheme, _)| !scheme.contains('/')) {
                Some((scheme, path)) => scheme.eq_ignore_ascii_case("file").then_some(path)?,
                None => url,
            };
            let path = match path.strip_prefix("//") {
                Some(rest) => Some(rest.trim_start_matches("localhost"))
                    .filter(|local| local.starts_with('/'))?,
                None => path,
            };
            let is_folder = matches!(path.rsplit('/').next(), Some("" | "." | ".."));
            let path = percent_decode_str(path).decode_utf8().ok()?;
            Some(Reference { path: jar.parent()?.join(&*path), is_folder })
        };
        let urls = self.value("Class-Path").unwrap_or_default().split_ascii_whitespace();
        urls.filter_map(reference).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_continue_until_the_main_section_ends() {
        let manifest = Manifest::parse(b"main-class: a.\xC3\r\n \x84\r\n\r\nMulti-Release: true\n");
        assert_eq!(manifest.main_class().as_deref(), Some("a.\u{C4}"));
        assert!(!manifest.is_multi_release());
    }

    #[test]
    fn the_class_path_has_only_local_files() {
        let manifest =
            Manifest::parse(b"Class-Path: a%20b.jar https://x/y.jar file:///c/ //x/z.jar");
        let found = manifest.class_path("lib/m.jar".as_ref());
        let found: Vec<_> = found.iter().map(|entry| (&*entry.path, entry.is_folder)).collect();
        assert_eq!(found, [(Path::new("lib/a b.jar"), false), (Path::new("/c"), true)]);
    }
}
