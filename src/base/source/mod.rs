//! Source files, and places in them.

mod encoding;

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use codespan_reporting::files::{self, Files, SimpleFile};

use encoding::Encoding;
pub(crate) use encoding::NotText;
#[cfg(feature = "cli")]
pub(crate) use encoding::end_lines_with_line_feeds;

/// The largest file that is read.
pub(crate) const MAX_FILE_BYTES: usize = 32 << 20;

/// What bytes of another encoding are read as.
pub(crate) const STRAYS: [char; 2] = [char::REPLACEMENT_CHARACTER, '\0'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(u32);

/// A range of bytes in a file's decoded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub file: FileId,
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        let offset = |at| u32::try_from(at).expect("files are limited in size");
        Self { file, start: offset(range.start), end: offset(range.end) }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, inner: Self) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    /// The empty span just before this one.
    pub fn start(self) -> Self {
        Self { end: self.start, ..self }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }
}

/// New text for a span.
#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub span: Span,
    pub text: String,
}

#[derive(Clone)]
pub(crate) struct Source {
    /// Whether it is a part of the standard library.
    pub is_standard: bool,
    path: PathBuf,
    bytes: Vec<u8>,
    encoding: Encoding,
    file: SimpleFile<String, String>,
}

impl Source {
    pub fn decode(path: &Path, bytes: Vec<u8>) -> Result<Self, NotText> {
        let (text, encoding) = encoding::decode(&bytes)?;
        let file = SimpleFile::new(path.display().to_string(), text);
        Ok(Self { is_standard: false, path: path.to_owned(), bytes, encoding, file })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        self.file.source()
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether [`STRAYS`] in the text stand for bytes that are no text.
    pub fn has_stray_bytes(&self) -> bool {
        self.encoding.has_stray_bytes
    }

    /// New text, with this file's line ending.
    pub fn end_lines(&self, text: &str) -> String {
        self.encoding.end_lines(text)
    }

    /// The file's bytes after `edits`, which are in order and do not overlap. Every other byte
    /// stays as it is, and new text takes the file's encoding and line ending.
    pub fn edited(&self, edits: &[Edit]) -> Vec<u8> {
        self.encoding.splice(&self.bytes, self.text(), edits)
    }
}

/// A line and a column, both counted from 1. A column is a character, so a tab is one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Default)]
pub(crate) struct Sources {
    files: Vec<Source>,
    /// The import through which each file was first reached.
    pub imported_at: HashMap<FileId, Span>,
    /// Of the sources of a program, which are read only to be shown.
    pub program_encoding: Option<&'static encoding_rs::Encoding>,
}

impl Sources {
    pub fn add(&mut self, source: Source) -> FileId {
        self.files.push(source);
        FileId(u32::try_from(self.files.len() - 1).expect("fewer files than memory holds"))
    }

    #[cfg(test)]
    pub fn of_text(name: &str, text: &str) -> (Self, FileId) {
        let mut sources = Self::default();
        let file = sources.add(Source::decode(Path::new(name), text.into()).unwrap());
        (sources, file)
    }

    pub fn get(&self, file: FileId) -> &Source {
        &self.files[file.0 as usize]
    }

    pub fn find(&self, path: &Path) -> Option<FileId> {
        self.files.iter().zip(0..).find(|(source, _)| source.path == path).map(|(_, at)| FileId(at))
    }

    /// A span of other sources, as one of these.
    pub fn import(&mut self, span: Span, other: &Self) -> Span {
        let source = other.get(span.file);
        let known = self.find(&source.path).filter(|&file| self.get(file).text() == source.text());
        Span { file: known.unwrap_or_else(|| self.add(source.clone())), ..span }
    }

    /// A line, counted from 1, with its line break.
    pub fn numbered_line(&self, file: FileId, line: usize) -> Option<Span> {
        Some(Span::new(file, self.line_range(file, line.checked_sub(1)?).ok()?))
    }

    pub fn text(&self, span: Span) -> &str {
        &self.get(span.file).text()[span.range()]
    }

    /// The line on which `span` starts, with its line break.
    pub fn line(&self, span: Span) -> Span {
        let range = self.line_range(span.file, self.line_of(span));
        Span::new(span.file, range.expect("spans lie in their file"))
    }

    pub fn position(&self, span: Span) -> Position {
        let line = self.line_of(span);
        let column = self.column_number(span.file, line, span.range().start);
        Position { line: line + 1, column: column.expect("spans lie in their file") }
    }

    fn line_of(&self, span: Span) -> usize {
        self.line_index(span.file, span.range().start).expect("spans lie in their file")
    }
}

impl<'a> Files<'a> for Sources {
    type FileId = FileId;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, id: FileId) -> Result<&'a str, files::Error> {
        Ok(self.get(id).file.name())
    }

    fn source(&'a self, id: FileId) -> Result<&'a str, files::Error> {
        Ok(self.get(id).text())
    }

    fn line_index(&'a self, id: FileId, byte: usize) -> Result<usize, files::Error> {
        self.get(id).file.line_index((), byte)
    }

    fn line_range(&'a self, id: FileId, line: usize) -> Result<Range<usize>, files::Error> {
        self.get(id).file.line_range((), line)
    }

    // The default tests every byte for a character boundary, which is slow on very long lines.
    fn column_number(&'a self, id: FileId, line: usize, at: usize) -> Result<usize, files::Error> {
        let start = self.line_range(id, line)?.start;
        Ok(self.get(id).text()[start..at].chars().count() + 1)
    }
}
