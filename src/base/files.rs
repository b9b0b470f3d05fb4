//! Reads sources within their limit, and replaces files in one step.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::source::{MAX_FILE_BYTES, Source, Sources, Span};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub(crate) fn named(path: &Path) -> String {
    format!("`{}`", path.display())
}

/// The one name of a file that several paths lead to. The file need not exist.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

pub(crate) fn read_source(path: &Path) -> Result<Source, Diagnostic> {
    let bytes = read_up_to(path, MAX_FILE_BYTES + 1).map_err(|error| cannot_read(path, &error))?;
    source_of(path, bytes)
}

pub(crate) fn source_of(path: &Path, bytes: Vec<u8>) -> Result<Source, Diagnostic> {
    let refusal = |code, problem: &str, help: &str| {
        Diagnostic::new(code, format!("{} {problem}", named(path))).about(path).help(help)
    };
    if bytes.len() > MAX_FILE_BYTES {
        let problem = format!("is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(refusal(Code::PastLimit, &problem, "split it into several files"));
    }
    Source::decode(path, bytes)
        .map_err(|_| refusal(Code::NotText, "ends within a character", "save it as UTF-8"))
}

/// A line of a program's source, counted from 1, if the file can be read and has it.
pub(crate) fn source_line(path: &Path, line: usize, sources: &mut Sources) -> Option<Span> {
    let file = match sources.find(path) {
        Some(known) => known,
        None if path.is_file() => {
            let bytes = read_up_to(path, MAX_FILE_BYTES).ok()?;
            let (text, ..) = sources.program_encoding.unwrap_or(encoding_rs::UTF_8).decode(&bytes);
            sources.add(Source::decode(path, text.into_owned().into()).ok()?)
        }
        None => return None,
    };
    sources.numbered_line(file, line)
}

pub(crate) fn read_up_to(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn cannot_read(path: &Path, error: &io::Error) -> Diagnostic {
    let message = format!("cannot read {}: {error}", named(path));
    let diagnostic = Diagnostic::new(Code::CannotRead, message).about(path);
    match error.kind() {
        ErrorKind::IsADirectory => {
            diagnostic.help(format!("name its files, as in {}", named(&path.join("*.basl"))))
        }
        ErrorKind::NotFound => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let siblings = siblings(path);
            let others = siblings.iter().map(String::as_str).filter(|other| *other != name);
            let fallback = format!("check the path; there is no {} there", quoted(&name));
            diagnostic.suggest(&name, others, fallback)
        }
        _ => diagnostic.help("check the path and its permissions"),
    }
}

/// The names in the folder that `path` would be in.
pub(crate) fn siblings(path: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder_of(path)).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|e| e.file_name().into_string().ok()).collect();
    names.sort();
    names
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Gives `path` this content, and leaves it untouched if it has it already. A reader sees the old
/// file or the new one, never a part. Links are followed and permissions kept.
pub(crate) fn write(path: &Path, content: &[u8]) -> Result<(), Diagnostic> {
    if path.is_file() && read_up_to(path, content.len() + 1).is_ok_and(|old| old == content) {
        return Ok(());
    }
    replace(path, content).map_err(|error| {
        Diagnostic::new(Code::CannotWrite, format!("cannot write {}: {error}", named(path)))
            .about(path)
            .help("check that the file and its folder can be written, and that the disk has room")
    })
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // A device or a pipe must not be swapped for a file.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return File::options().write(true).open(path)?.write_all(content);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    let path = behind_links(path)?;
    fs::create_dir_all(folder_of(&path))?;
    // Made by `create_new`, it has the permissions of any new file, not those of a private one.
    let create = |path: &Path| File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(".basl").make_in(folder_of(&path), create)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(content)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its links form a loop"))
}

/// `folder/NAME.extension` for a source `NAME.*`.
pub(crate) fn output_for(source: &Path, folder: &Path, extension: &str) -> PathBuf {
    let mut name = source.file_stem().unwrap_or_default().to_owned();
    name.push(format!(".{extension}"));
    folder.join(name)
}

pub(crate) fn shared_output(first: &Path, second: &Path, output: &Path) -> Diagnostic {
    let (first, name, output) = (named(first), named(second), named(output));
    Diagnostic::new(Code::CannotGenerate, format!("{first} and {name} would both become {output}"))
        .about(second)
        .help("rename one of them")
}
