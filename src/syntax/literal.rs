//! The values of literals, which are spelt as in Java.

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
    /// `-0.0`, which the parser never gives: it sees a sign and a number.
    NegativeZero,
    /// In UTF-16.
    Text(Box<[u16]>),
}

impl Literal {
    /// The shortest decimal that rounds to a finite `f32` or `f64`.
    pub fn shortest(float: impl std::fmt::LowerExp) -> Self {
        let digits = format!("{float:e}");
        match decimal(digits.trim_start_matches('-')) {
            Ok(Self::Decimal(size)) if digits.starts_with('-') => Self::Decimal(Box::new(-*size)),
            size => size.expect("it is finite"),
        }
    }
}

/// What is wrong with a literal, as advice.
type Advice = &'static str;

const MALFORMED: Advice = "numbers look like 42, 1_000, 0x2A, 0b101, 0.5 or 1e-3";
pub(super) const TOO_LONG: Advice =
    "a literal has at most 1000 characters, and an exponent of at most 1000";

const ESCAPES: Advice = "the escapes are Java's, such as '\\n', '\\\\', '\\0' and '\\u00e9'";

pub(super) fn is_octal(text: &str) -> bool {
    let digits = text.trim_end_matches(['l', 'L']);
    digits.len() > 1 && digits.starts_with('0') && digits.bytes().all(is_digit_or_separator)
}

fn is_digit_or_separator(byte: u8) -> bool {
    byte.is_ascii_digit() || byte == b'_'
}

pub(super) fn read(text: &str) -> Result<Literal, Advice> {
    let inner = || &text[1..text.len() - 1];
    match text.as_bytes()[0] {
        _ if text.chars().nth(MAX_DIGITS).is_some() => Err(TOO_LONG),
        b'"' => Ok(Literal::Text(unescape(inner())?.into())),
        b'\'' => match char::decode_utf16(unescape(inner())?).collect::<Vec<_>>()[..] {
            [Ok(only)] => Ok(Literal::Integer(u32::from(only).into())),
            [Err(ref half)] => Ok(Literal::Integer(half.unpaired_surrogate().into())),
            _ => Err(ESCAPES),
        },
        _ => number(text),
    }
}

fn number(text: &str) -> Result<Literal, Advice> {
    let plain = text.replace('_', "").to_ascii_lowercase();
    let whole = plain.strip_suffix('l').unwrap_or(&plain);
    let (digits, radix) = match (whole.strip_prefix("0x"), whole.strip_prefix("0b")) {
        (Some(digits), _) => (digits, 16),
        (_, Some(digits)) => (digits, 2),
        _ if is_octal(text) => (whole, 8),
        _ if whole.bytes().all(|byte| byte.is_ascii_digit()) => (whole, 10),
        _ if plain.ends_with('f') => return single(&plain[..plain.len() - 1]),
        _ => return decimal(plain.strip_suffix('d').unwrap_or(&plain)),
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

/// `0.1f` is the `float` nearest to a tenth, in any type.
fn single(text: &str) -> Result<Literal, Advice> {
    let (exact, rounded) = (decimal(text)?, text.parse::<f32>().map_err(|_| MALFORMED)?);
    let value = RBig::try_from(rounded).ok().map(|value| Literal::Decimal(Box::new(value)));
    value.filter(|value| rounded != 0.0 || *value == exact).ok_or("it does not fit a `float`")
}

fn unescape(mut text: &str) -> Result<Vec<u16>, Advice> {
    let mut units = Vec::new();
    while let Some((plain, escape)) = text.split_once('\\') {
        units.extend(plain.encode_utf16());
        let octal = escape.bytes().take(3).take_while(|byte| (b'0'..=b'7').contains(byte)).count();
        let (unit, length) = match escape.bytes().next() {
            Some(b'b') => (Some(8), 1),
            Some(b't') => (Some(9), 1),
            Some(b'n') => (Some(10), 1),
            Some(b'f') => (Some(12), 1),
            Some(b'r') => (Some(13), 1),
            Some(b's') => (Some(32), 1),
            Some(quoted @ (b'"' | b'\'' | b'\\')) => (Some(quoted.into()), 1),
            Some(b'u') => {
                let hex = escape.get(1..5).filter(|hex| !hex.starts_with('+'));
                (hex.and_then(|hex| u16::from_str_radix(hex, 16).ok()), 5)
            }
            first => {
                let length = if first > Some(b'3') { octal.min(2) } else { octal };
                (u16::from_str_radix(&escape[..length], 8).ok(), length)
            }
        };
        units.push(unit.ok_or(ESCAPES)?);
        text = &escape[length..];
    }
    units.extend(text.encode_utf16());
    Ok(units)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_have_their_values_in_java() {
        for text in ["42", "4_2", "0x2A", "0b10_1010", "052", "'*'", r"'\52'", r"'\u002a'"] {
            assert_eq!(read(text), Ok(Literal::Integer(42.into())), "{text}");
        }
        let decimal = |x: f64| Ok(Literal::Decimal(Box::new(x.try_into().unwrap())));
        assert_eq!([read("12.5e-1"), read("0.1f")], [decimal(1.25), decimal(0.1f32.into())]);
        assert_eq!(read("0xFL"), Ok(Literal::Long(15.into())));
        assert_eq!(read(r#""\400\n""#), Ok(Literal::Text([32, 48, 10].into())));
        for text in ["09", "0x", "1e", "1e1001", "1e-50f", r"'\q'", r"'\u+123'"] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
