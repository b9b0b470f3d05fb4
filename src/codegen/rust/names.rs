//! Chooses Rust names that are valid, conventional and distinct, whatever the user's were.

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::codegen::namespace::{Namespace, ascii};

/// The constants of a token enum that a variant could hide. The others have a `_` in them.
const ENUM_CONSTANTS: [&str; 2] = ["ALL", "TABLE"];
const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield";

/// A scope for functions or variables, which has these names already.
pub(super) fn values<'a>(taken: impl IntoIterator<Item = &'a str>) -> Namespace {
    let keywords = KEYWORDS.split(' ').map(|keyword| keyword as &str);
    Namespace::reserving(taken.into_iter().chain(keywords))
}

pub(super) fn snake(name: &str) -> String {
    ascii(&name.to_snake_case(), 'v')
}

pub(super) fn variants(tokens: &[String]) -> Vec<String> {
    let wanted = tokens.iter().map(|token| identifier(&token.to_upper_camel_case()));
    Namespace::reserving(ENUM_CONSTANTS).claim_all(&Vec::from_iter(wanted))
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
