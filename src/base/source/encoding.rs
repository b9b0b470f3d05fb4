//! From a file's bytes to text, and from edits of the text back to bytes.

use encoding_rs::{UTF_8, UTF_16BE};

use super::Edit;

/// The bytes are UTF-16 that ends within a unit.
#[derive(Debug)]
pub(crate) struct NotText;

#[derive(Clone, Debug)]
pub(super) struct Encoding {
    pub has_stray_bytes: bool,
    form: &'static encoding_rs::Encoding,
    line_ending: &'static str,
}

/// UTF-8, unless a byte-order mark says otherwise.
pub(super) fn decode(bytes: &[u8]) -> Result<(String, Encoding), NotText> {
    let (text, form, is_malformed) = UTF_8.decode(bytes);
    // Nothing could be written after half a unit of UTF-16.
    if form != UTF_8 && bytes.len() % 2 == 1 {
        return Err(NotText);
    }
    let has_stray_bytes = is_malformed || text.contains('\0');
    let from_first_break = text.trim_start_matches(|c| c != '\r' && c != '\n');
    let line_ending = ["\r\n", "\r"].into_iter().find(|end| from_first_break.starts_with(end));
    let encoding = Encoding { has_stray_bytes, form, line_ending: line_ending.unwrap_or("\n") };
    Ok((end_lines_with_line_feeds(&text), encoding))
}

/// A lone carriage return ends a line too. Swapping it keeps every offset.
pub(crate) fn end_lines_with_line_feeds(text: &str) -> String {
    text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n")
}

impl Encoding {
    pub(super) fn splice(&self, bytes: &[u8], text: &str, edits: &[Edit]) -> Vec<u8> {
        let mark_length = encoding_rs::Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
        let (mark, mut rest) = bytes.split_at(mark_length);
        let mut widths = self.widths(rest, text);
        let mut take = |part: &str| {
            let taken;
            (taken, rest) = rest.split_at(widths.by_ref().take(part.chars().count()).sum());
            taken
        };
        let (mut out, mut done) = (mark.to_vec(), 0);
        for edit in edits {
            let range = edit.span.range();
            out.extend_from_slice(take(&text[done..range.start]));
            done = range.end;
            take(&text[range]);
            out.extend(self.encode(&edit.text));
        }
        out.extend_from_slice(rest);
        out
    }

    /// How many bytes each character of `text` was read from.
    fn widths<'a>(&self, bytes: &'a [u8], text: &'a str) -> Box<dyn Iterator<Item = usize> + 'a> {
        if self.form != UTF_8 {
            return Box::new(text.chars().map(|c| 2 * c.len_utf16()));
        }
        Box::new(bytes.utf8_chunks().flat_map(|chunk| {
            let stray = Some(chunk.invalid().len()).filter(|&length| length > 0);
            chunk.valid().chars().map(char::len_utf8).chain(stray)
        }))
    }

    pub(super) fn end_lines(&self, text: &str) -> String {
        text.replace("\r\n", "\n").replace('\n', self.line_ending)
    }

    /// The library does not write UTF-16.
    fn encode(&self, text: &str) -> Vec<u8> {
        let text = self.end_lines(text);
        if self.form == UTF_8 {
            return text.into_bytes();
        }
        let bytes = if self.form == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        text.encode_utf16().flat_map(bytes).collect()
    }
}
