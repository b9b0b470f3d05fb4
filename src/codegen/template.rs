//! Fills in the `$name` holes of the files in `templates/`. `$$` is a dollar sign.

use std::collections::HashMap;

/// Values for holes. They are put in once, and never searched for holes themselves.
#[derive(Clone, Default)]
pub(super) struct Holes(HashMap<&'static str, String>);

impl Holes {
    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.0.insert(name, value.to_string());
        self
    }

    pub fn fill(&self, template: &str) -> String {
        template.split("$$").map(|part| self.fill_part(part)).collect::<Vec<_>>().join("$")
    }

    fn fill_part(&self, template: &str) -> String {
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let end = piece.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(piece.len());
            let (name, rest) = piece.split_at(end);
            text += self.0.get(name).unwrap_or_else(|| panic!("the hole `{name}` has a value"));
            text += rest;
        }
        text
    }
}

/// The part of a template file between the line `//@ name` and the next such line.
pub(super) fn section(file: &'static str, name: &str) -> &'static str {
    let mut sections = file.split("//@ ").filter_map(|section| section.split_once('\n'));
    let found = sections.find(|(heading, _)| *heading == name);
    let (_, text) = found.unwrap_or_else(|| panic!("the section `{name}` exists"));
    text
}

/// The names of a template file's sections.
pub(super) fn sections(file: &'static str) -> impl Iterator<Item = &'static str> {
    file.lines().filter_map(|line| line.strip_prefix("//@ "))
}
