//! Reads annotations from the bytes, since to parse a method for their sake would parse its code.

use super::contents::Reader;
use super::{ClassFile, Part};

impl ClassFile {
    /// The texts in a part's annotation whose class has this package and name.
    pub fn annotation(&self, part: Part, package: &str, name: &str) -> Option<Vec<String>> {
        let reader = &mut self.attribute(part, b"RuntimeVisibleAnnotations")?;
        for _ in 0..reader.short()? {
            let (descriptor, mut texts) =
                (self.contents.text(&self.bytes, reader.short()?)?, Vec::new());
            elements(reader, &mut texts)?;
            let class = descriptor.strip_prefix(b"L")?.strip_suffix(b";")?;
            if class.strip_prefix(package.as_bytes()) == Some(name.as_bytes()) {
                let text = |index| Some(self.contents.name(&self.bytes, index)?.to_string());
                return texts.into_iter().map(text).collect();
            }
        }
        None
    }
}

/// Adds the indices of their texts.
fn elements(reader: &mut Reader, texts: &mut Vec<u16>) -> Option<()> {
    (0..reader.short()?).try_for_each(|_| reader.short().and_then(|_| value(reader, texts)))
}

fn value(reader: &mut Reader, texts: &mut Vec<u16>) -> Option<()> {
    match (reader.take(1)?, reader.short()?) {
        (b"s", index) => texts.push(index),
        (b"e", _) => _ = reader.short()?,
        (b"@", _) => elements(reader, texts)?,
        (b"[", count) => (0..count).try_for_each(|_| value(reader, texts))?,
        _ => {}
    }
    Some(())
}
