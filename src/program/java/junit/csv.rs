//! The records of `@CsvSource`. Its dialect tells an empty value in quotes from one without, and
//! allows space around quotes, which a reader of standard CSV does not.

use super::Understood;
use super::annotations::Annotation;
use super::arguments::Argument;

struct Dialect<'a> {
    delimiter: String,
    quote: char,
    trims: bool,
    /// What stands for an empty value in quotes.
    empty: &'a str,
    nulls: Vec<&'a str>,
}

pub(super) fn rows(source: &Annotation) -> Understood<Vec<Vec<Argument>>> {
    source.has_only(&[
        "value",
        "textBlock",
        "useHeadersInDisplayName",
        "quoteCharacter",
        "delimiter",
        "delimiterString",
        "emptyValue",
        "nullValues",
        "maxCharsPerColumn",
        "ignoreLeadingAndTrailingWhitespace",
    ])?;
    let letter = |element| source.number(element).and_then(|unit| char::from_u32(unit as u32));
    let delimiter =
        letter("delimiter").map(String::from).or(source.text("delimiterString").map(String::from));
    let dialect = Dialect {
        delimiter: delimiter.filter(|text| !matches!(&**text, "" | "\0")).unwrap_or(",".to_owned()),
        quote: letter("quoteCharacter").unwrap_or('\''),
        trims: source.number("ignoreLeadingAndTrailingWhitespace") != Some(0),
        empty: source.text("emptyValue").unwrap_or_default(),
        nulls: source.texts("nullValues").collect(),
    };
    let block = source.text("textBlock").unwrap_or_default().lines();
    let block = block.filter(|line| !line.starts_with('#') && !line.trim().is_empty());
    let records = source
        .texts("value")
        .chain(block)
        .skip(source.number("useHeadersInDisplayName").unwrap_or(0) as usize);
    let refusal = |record: &str| format!("the record `{}` of `@CsvSource`", record.escape_debug());
    records.map(|record| dialect.values(record).ok_or_else(|| refusal(record))).collect()
}

impl Dialect<'_> {
    fn is_space(&self, letter: char) -> bool {
        self.trims && letter <= ' ' && !self.delimiter.contains(letter)
    }

    /// None, if the record is not plainly well formed.
    fn values(&self, record: &str) -> Option<Vec<Argument>> {
        (!record.contains(['\n', '\r']) && !record.trim().is_empty()).then_some(())?;
        let (mut values, mut rest) = (Vec::new(), Some(record));
        while let Some(text) = rest {
            let text = text.trim_start_matches(|letter| self.is_space(letter));
            let value = match text.strip_prefix(self.quote) {
                Some(quoted) => {
                    let (value, after) = self.unquote(quoted)?;
                    let after = after.trim_start_matches(|letter| self.is_space(letter));
                    rest = after.strip_prefix(&self.delimiter);
                    (rest.is_some() || after.is_empty()).then_some(())?;
                    Some(if value.is_empty() { self.empty.to_owned() } else { value })
                }
                None => {
                    let parts = text.split_once(&self.delimiter);
                    rest = parts.map(|(_, after)| after);
                    let value = parts.map_or(text, |(value, _)| value);
                    let value = value.trim_end_matches(|letter| self.is_space(letter));
                    (!value.is_empty()).then(|| value.to_owned())
                }
            };
            values.push(
                value
                    .filter(|value| !self.nulls.contains(&&**value))
                    .map_or(Argument::Null, Argument::Text),
            );
        }
        Some(values)
    }

    /// The value up to the closing quote, and what follows that. Two quotes stand for one.
    fn unquote<'t>(&self, mut text: &'t str) -> Option<(String, &'t str)> {
        let mut value = String::new();
        loop {
            let (part, after) = text.split_once(self.quote)?;
            value.push_str(part);
            let Some(more) = after.strip_prefix(self.quote) else { return Some((value, after)) };
            value.push(self.quote);
            text = more;
        }
    }
}
