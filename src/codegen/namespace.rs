//! Keeps generated names distinct.

use std::collections::HashSet;

/// The names in one scope of the generated code.
#[derive(Default)]
pub(super) struct Namespace(HashSet<String>);

impl Namespace {
    pub fn reserving<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().map(str::to_owned).collect())
    }

    /// `wanted`, or that with the lowest free number after it.
    pub fn claim(&mut self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", wanted.trim_end_matches('_')));
        let mut candidates = std::iter::once(wanted.to_owned()).chain(numbered);
        let name = candidates.find(|name| !self.0.contains(name)).expect("numbers never run out");
        self.0.insert(name.clone());
        name
    }

    /// [`Self::claim`], but a name that is taken first tries an underscore: `type_`.
    pub fn claim_member(&mut self, wanted: &str) -> String {
        let is_taken = self.0.contains(wanted);
        self.claim(&format!("{wanted}{}", if is_taken { "_" } else { "" }))
    }

    /// The first to want a name gets it, and a numbered name never takes one that is wanted.
    pub fn claim_all(&mut self, wanted: &[String]) -> Vec<String> {
        let is_first: Vec<_> = wanted.iter().map(|name| self.0.insert(name.clone())).collect();
        let name = |(name, is_first): (&String, bool)| match is_first {
            true => name.clone(),
            false => self.claim(name),
        };
        wanted.iter().zip(is_first).map(name).collect()
    }
}

/// `name` in ASCII, beginning with a letter: `first`, unless it has one of its own.
pub(super) fn ascii(name: &str, first: char) -> String {
    let spell = |c: char| match c.is_ascii() {
        true => c.to_string(),
        false if first.is_uppercase() => format!("U{:04X}", u32::from(c)),
        false => format!("u{:04x}", u32::from(c)),
    };
    let name: String = name.chars().map(spell).collect();
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name
    } else {
        format!("{first}{name}")
    }
}
