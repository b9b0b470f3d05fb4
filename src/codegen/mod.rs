//! Turns tables into text for other tools.

mod guards;
#[cfg(feature = "cli")]
pub(crate) mod java;
mod namespace;
pub(crate) mod rust;
pub(crate) mod smtlib;
mod template;

use std::collections::HashMap;
use std::hash::Hash;

use crate::abstraction::{Abstraction, Domain, Role, Table};
use crate::diagnostic::{Code, Diagnostic, quoted};

/// The abstractions of one output, each once, with all that their tables mention.
pub(crate) struct Proved<'a>(Vec<(&'a Abstraction, Table)>);

impl<'a> Proved<'a> {
    pub fn new(all: impl Iterator<Item = (&'a Abstraction, Table)>) -> Result<Self, Diagnostic> {
        let (mut all, mut proved): (Vec<_>, _) = (all.collect(), Self(Vec::new()));
        // The user's own come first, and so keep their names.
        all.sort_by_key(|(abstraction, _)| abstraction.role != Role::Own);
        for (abstraction, table) in all {
            if proved.position(&table.domain).is_some() {
                continue;
            }
            let name = &table.domain.name;
            if let Some((first, _)) = proved.0.iter().find(|(_, other)| other.domain.name == *name)
                && abstraction.role == Role::Own
            {
                let message =
                    format!("two abstractions named {} would be in one file", quoted(name));
                return Err(Diagnostic::new(Code::CannotGenerate, message)
                    .at(abstraction.places.name, "the second")
                    .at(first.places.name, "the first")
                    .help("rename one, or get a file for each input with `-o FOLDER/`"));
            }
            proved.0.push((abstraction, table));
        }
        Ok(proved)
    }

    /// Two files that import one abstraction each have a copy of it, so this goes by its place.
    fn position(&self, domain: &Domain) -> Option<usize> {
        self.0.iter().position(|(_, Table { domain: known, .. })| {
            (known.origin, &known.name, &known.type_name)
                == (domain.origin, &domain.name, &domain.type_name)
        })
    }
}

/// Each distinct item once, and for each item its position among those.
fn pooled<T: Clone + Eq + Hash>(items: impl IntoIterator<Item = T>) -> (Vec<T>, Vec<usize>) {
    let (mut pool, mut known) = (Vec::new(), HashMap::new());
    let position = |item| {
        *known.entry(item).or_insert_with_key(|item: &T| {
            pool.push(item.clone());
            pool.len() - 1
        })
    };
    let positions = items.into_iter().map(position).collect();
    (pool, positions)
}

/// Users' text for a one-line comment, which nothing in it can end or reorder.
fn comment_text(text: &str) -> String {
    let safe = |c: char| match c == ' '
        || c.is_ascii_graphic()
        || c.is_alphanumeric()
        || "‘’“”–—…×≤≥≠±∞→".contains(c)
    {
        true => c.to_string(),
        false => c.escape_unicode().to_string(),
    };
    text.chars().map(safe).collect()
}
