//! Between spans, which count bytes, and the protocol's positions, which count lines and units of UTF-16.

use std::cell::RefCell;
use std::collections::HashMap;

use gen_lsp_types::{Location, Position, Range, TextEdit, Uri};
use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};

use super::workspace::Workspace;
use crate::base::files;
use crate::base::source::{Edit, FileId, Sources, Span};

pub(super) struct Lines<'a> {
    text: &'a str,
    index: LineIndex,
    /// The columns before the text: one if the editor counts a byte-order mark that decoding has dropped.
    margin: u32,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, index: LineIndex::new(text), margin: 0 }
    }

    fn position(&self, offset: usize) -> Position {
        let place = self.index.line_col(TextSize::new(offset as u32));
        let wide = self.index.to_wide(WideEncoding::Utf16, place).expect("it is in the text");
        Position::new(wide.line, wide.col + self.margin(wide.line))
    }

    fn margin(&self, line: u32) -> u32 {
        if line == 0 { self.margin } else { 0 }
    }

    /// A position past the end of its line, or of the text, is that end.
    fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(whole) = self.index.line(line) else { return self.text.len() };
        let content = self.text[whole].trim_end_matches(['\r', '\n']);
        let wide = WideLineCol {
            line,
            col: character.saturating_sub(self.margin(line)).min(whole.len().into()),
        };
        let column = self.index.to_utf8(WideEncoding::Utf16, wide).map_or(0, |place| place.col);
        let column =
            (0..=content.len().min(column as usize)).rfind(|&end| content.is_char_boundary(end));
        usize::from(whole.start()) + column.unwrap_or(0)
    }

    pub fn offsets(&self, range: Range) -> std::ops::Range<usize> {
        self.offset(range.start.min(range.end))..self.offset(range.start.max(range.end))
    }
}

/// The places in the files of one run.
pub(super) struct Places<'a> {
    workspace: &'a Workspace,
    pub sources: &'a Sources,
    lines: RefCell<HashMap<FileId, Lines<'a>>>,
    uris: RefCell<HashMap<FileId, Option<Uri>>>,
}

impl<'a> Places<'a> {
    pub fn new(workspace: &'a Workspace, sources: &'a Sources) -> Self {
        Self { workspace, sources, lines: RefCell::default(), uris: RefCell::default() }
    }

    fn in_lines<T>(&self, file: FileId, read: impl FnOnce(&Lines) -> T) -> T {
        let new = || {
            let source = self.sources.get(file);
            let open = self.workspace.document(source.path());
            let margin = open.is_some_and(|(_, open)| open.text.starts_with('\u{feff}')).into();
            Lines { margin, ..Lines::new(source.text()) }
        };
        read(self.lines.borrow_mut().entry(file).or_insert_with(new))
    }

    pub fn range(&self, span: Span) -> Range {
        let std::ops::Range { start, end } = span.range();
        self.in_lines(span.file, |lines| Range::new(lines.position(start), lines.position(end)))
    }

    /// The empty span at a position.
    pub fn cursor(&self, file: FileId, position: Position) -> Span {
        Span::new(file, self.in_lines(file, |lines| lines.offsets(Range::new(position, position))))
    }

    pub fn location(&self, span: Span) -> Option<Location> {
        let uri =
            self.uris.borrow_mut().entry(span.file).or_insert_with(|| self.uri(span.file)).clone();
        Some(Location { uri: uri?, range: self.range(span) })
    }

    fn uri(&self, file: FileId) -> Option<Uri> {
        let source = self.sources.get(file);
        if !source.is_standard {
            return self.workspace.uri(source.path());
        }
        let copy = self.workspace.standard_folder().join(source.path().file_name()?);
        files::write(&copy, source.bytes()).ok()?;
        self.workspace.uri(&copy)
    }

    pub fn edit(&self, Edit { span, text }: &Edit) -> TextEdit {
        TextEdit { range: self.range(*span), new_text: self.sources.get(span.file).end_lines(text) }
    }
}
