//! Chooses Rust names that are valid, conventional and distinct, whatever the user's were.

use std::collections::HashSet;

use heck::ToUpperCamelCase;

/// The constants of a token enum that a variant could hide. The others have a `_` in them.
const ENUM_CONSTANTS: [&str; 2] = ["ALL", "TABLE"];

/// The names in one Rust namespace.
#[derive(Default)]
pub(super) struct Namespace(HashSet<String>);

impl Namespace {
    /// `wanted`, or that with the lowest free number after it.
    pub fn claim(&mut self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", wanted.trim_end_matches('_')));
        let mut candidates = std::iter::once(wanted.to_owned()).chain(numbered);
        let name = candidates.find(|name| !self.0.contains(name)).expect("numbers never run out");
        self.0.insert(name.clone());
        name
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

pub(super) fn variants(tokens: &[String]) -> Vec<String> {
    let mut names = Namespace(ENUM_CONSTANTS.map(str::to_owned).into());
    names.claim_all(
        &tokens.iter().map(|token| identifier(&token.to_upper_camel_case())).collect::<Vec<_>>(),
    )
}

/// An abstraction keeps its spelling if that suits a type.
pub(super) fn type_name(name: &str) -> String {
    let suits = name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphanumeric);
    identifier(&if suits { name.to_owned() } else { name.to_upper_camel_case() })
}

fn identifier(camel_case: &str) -> String {
    // Other letters draw crate-wide lints, or are the same to Rust as different ones.
    let spell = |c: char| match c.is_ascii_alphanumeric() || ('À'..='ÿ').contains(&c) {
        true => c.to_string(),
        false => format!("U{:04x}", u32::from(c)),
    };
    let name: String = camel_case.chars().map(spell).collect();
    match &*name {
        "Self" => "Self_".to_owned(),
        _ if name.starts_with(char::is_uppercase) => name,
        _ => format!("V{name}"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn variants_are_valid_and_distinct() {
        let tokens = ["BELOW_ZERO", "SELF", "A_B", "a_b", "A_B2", "_1", "__", "A_L_L", "α", "ÉTÉ"];
        let expected =
            ["BelowZero", "Self_", "AB", "AB3", "AB2", "V1", "V", "ALL2", "U0391", "Été"];
        assert_eq!(super::variants(&tokens.map(str::to_owned)), expected);
    }
}
