//! The values of number and character literals, which are spelt as in Java.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

/// Bounds a literal's digits and its exponent, so that reading it is quick.
const MAX_DIGITS: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Literal {
    Integer(IBig),
    /// Written with an `L`.
    Long(IBig),
    /// Written with a point or an exponent.
    Decimal(Box<RBig>),
}

/// What is wrong with a literal, as advice.
type Advice = &'static str;

const MALFORMED: Advice = "numbers look like 42, 1_000, 0x2A, 0b101, 0.5 or 1e-3";
pub(super) const TOO_LONG: Advice =
    "a number has at most 1000 digits, and an exponent of at most 1000";

pub(super) fn is_octal(text: &str) -> bool {
    let digits = text.trim_end_matches(['l', 'L']);
    digits.len() > 1 && digits.starts_with('0') && digits.bytes().all(is_digit_or_separator)
}

fn is_digit_or_separator(byte: u8) -> bool {
    byte.is_ascii_digit() || byte == b'_'
}

pub(super) fn number(text: &str) -> Result<Literal, Advice> {
    if text.len() > MAX_DIGITS {
        return Err(TOO_LONG);
    }
    let plain = text.replace('_', "").to_ascii_lowercase();
    let whole = plain.strip_suffix('l').unwrap_or(&plain);
    let (digits, radix) = match (whole.strip_prefix("0x"), whole.strip_prefix("0b")) {
        (Some(digits), _) => (digits, 16),
        (_, Some(digits)) => (digits, 2),
        _ if is_octal(text) => (whole, 8),
        _ if whole.bytes().all(|byte| byte.is_ascii_digit()) => (whole, 10),
        _ => return decimal(plain.strip_suffix(['d', 'f']).unwrap_or(&plain)),
    };
    let advice =
        if radix == 8 { "a leading 0 means octal, as in Java; drop it" } else { MALFORMED };
    let kind = if whole == plain { Literal::Integer } else { Literal::Long };
    UBig::from_str_radix(digits, radix).map(|n| kind(n.into())).map_err(|_| advice)
}

fn decimal(text: &str) -> Result<Literal, Advice> {
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = UBig::from_str_radix(&format!("{whole}{fraction}"), 10).map_err(|_| MALFORMED)?;
    let exponent: IBig = exponent.parse().map_err(|_| MALFORMED)?;
    let (sign, size) = exponent.into_parts();
    let size = usize::try_from(size).ok().filter(|&size| size <= MAX_DIGITS).ok_or(TOO_LONG)?;
    let power_of_ten = |exponent| RBig::from(UBig::from(10u8).pow(exponent));
    let value = RBig::from(digits) / power_of_ten(fraction.len());
    Ok(Literal::Decimal(Box::new(match sign {
        dashu_int::Sign::Positive => value * power_of_ten(size),
        dashu_int::Sign::Negative => value / power_of_ten(size),
    })))
}

/// The code of a character literal, quotes included.
pub(super) fn character(text: &str) -> Result<Literal, Advice> {
    let inner = &text[1..text.len() - 1];
    let code = match inner.strip_prefix('\\') {
        None => inner.chars().next().map(u32::from),
        Some("b") => Some(8),
        Some("t") => Some(9),
        Some("n") => Some(10),
        Some("f") => Some(12),
        Some("r") => Some(13),
        Some("s") => Some(32),
        Some(quoted @ ("\"" | "'" | "\\")) => quoted.chars().next().map(u32::from),
        Some(escape) => match escape.strip_prefix('u') {
            Some(hex) => u32::from_str_radix(hex, 16).ok().filter(|_| hex.len() == 4),
            None => u8::from_str_radix(escape, 8).ok().map(u32::from),
        },
    };
    code.map(|code| Literal::Integer(code.into()))
        .ok_or("the escapes are Java's, such as '\\n', '\\\\', '\\0' and '\\u00e9'")
}
