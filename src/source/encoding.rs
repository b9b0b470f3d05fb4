//! From a file's bytes to text, and from edits of the text back to bytes.

use super::Edit;

/// The bytes are not text in any encoding that is read.
#[derive(Debug)]
pub(crate) struct NotText;

#[derive(Debug)]
pub(super) struct Encoding {
    mark_length: usize,
    units: Units,
}

#[derive(Debug)]
enum Units {
    /// UTF-8, where each stray byte is Latin-1. Holds the text offsets of the strays.
    Bytes {
        latin1: Vec<usize>,
    },
    Utf16 {
        big_endian: bool,
    },
}

pub(super) fn decode(bytes: &[u8]) -> Result<(String, Encoding), NotText> {
    let (mark_length, big_endian) = match bytes {
        [0xEF, 0xBB, 0xBF, ..] => (3, None),
        [0xFF, 0xFE, ..] => (2, Some(false)),
        [0xFE, 0xFF, ..] => (2, Some(true)),
        // Without a mark, UTF-16 shows in the first character, which is ASCII in any valid file.
        [1..=0x7F, 0, ..] => (0, Some(false)),
        [0, 1..=0x7F, ..] => (0, Some(true)),
        _ => (0, None),
    };
    let body = &bytes[mark_length..];
    let (text, units) = match big_endian {
        Some(big_endian) => (decode_utf16(body, big_endian)?, Units::Utf16 { big_endian }),
        None => decode_bytes(body),
    };
    if text.contains('\0') {
        return Err(NotText);
    }
    Ok((end_lines_with_line_feeds(text), Encoding { mark_length, units }))
}

fn decode_utf16(bytes: &[u8], big_endian: bool) -> Result<String, NotText> {
    let (pairs, []) = bytes.as_chunks::<2>() else { return Err(NotText) };
    let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
    let decoded = char::decode_utf16(pairs.iter().copied().map(unit));
    Ok(decoded.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
}

fn decode_bytes(bytes: &[u8]) -> (String, Units) {
    let mut text = String::with_capacity(bytes.len());
    let mut latin1 = Vec::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for &byte in chunk.invalid() {
            latin1.push(text.len());
            text.push(char::from(byte));
        }
    }
    (text, Units::Bytes { latin1 })
}

/// A lone carriage return ends a line too. Swapping it keeps every offset.
fn end_lines_with_line_feeds(text: String) -> String {
    if !text.contains('\r') {
        return text;
    }
    text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n")
}

impl Encoding {
    pub(super) fn splice(&self, bytes: &[u8], text: &str, edits: &[Edit]) -> Vec<u8> {
        let line_ending = self.line_ending(bytes, text);
        let all_latin1 = matches!(&self.units, Units::Bytes { latin1 }
            if !latin1.is_empty() && latin1.len() == text.chars().filter(|c| !c.is_ascii()).count());
        let mut out = bytes[..self.mark_length].to_vec();
        let (mut text_at, mut byte_at) = (0, self.mark_length);
        for edit in edits {
            let range = edit.span.range();
            let kept = self.encoded_length(text, text_at, range.start);
            out.extend_from_slice(&bytes[byte_at..byte_at + kept]);
            byte_at += kept + self.encoded_length(text, range.start, range.end);
            text_at = range.end;
            let new_text = edit.text.replace("\r\n", "\n").replace('\n', line_ending);
            self.encode(&new_text, all_latin1, &mut out);
        }
        out.extend_from_slice(&bytes[byte_at..]);
        out
    }

    fn line_ending(&self, bytes: &[u8], text: &str) -> &'static str {
        let Some(at) = text.find('\n') else { return "\n" };
        let low_byte = usize::from(matches!(self.units, Units::Utf16 { big_endian: true }));
        match bytes[self.mark_length + self.encoded_length(text, 0, at) + low_byte] {
            b'\r' => "\r",
            _ if text[..at].ends_with('\r') => "\r\n",
            _ => "\n",
        }
    }

    fn encoded_length(&self, text: &str, start: usize, end: usize) -> usize {
        match &self.units {
            Units::Utf16 { .. } => 2 * text[start..end].encode_utf16().count(),
            Units::Bytes { latin1 } => {
                let strays_before = |offset| latin1.partition_point(|&at| at < offset);
                end - start - (strays_before(end) - strays_before(start))
            }
        }
    }

    fn encode(&self, text: &str, latin1: bool, out: &mut Vec<u8>) {
        match self.units {
            Units::Utf16 { big_endian } => {
                let bytes = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                out.extend(text.encode_utf16().flat_map(bytes));
            }
            Units::Bytes { .. } => {
                for c in text.chars() {
                    match u8::try_from(c) {
                        Ok(byte) if latin1 => out.push(byte),
                        _ => out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
                    }
                }
            }
        }
    }
}
