//! Draws a number line. Each stretch is an SVG of its own, so that the line wraps as text does.

use std::ops::Bound;

use dashu_int::IBig;

use super::html::{code, escaped, series};
use crate::abstraction::{Domain, Token};
use crate::driver::doc::number_line::{Fill, NumberLine, Stretch};
use crate::logic::concrete::{Type, Value};

/// The style sheet has a colour for each.
const HUES: usize = 8;
/// In pixels, at least that of a letter in the style sheet's font.
const LETTER_WIDTH: usize = 7;
const MARGIN: usize = 7;
/// With more letters, a stretch would not fit a telephone. Its title has them all.
const LONGEST_LABEL: usize = 44;
const LONGEST_END: usize = 24;
/// On types with more bits than this, a number near an extreme is named after it.
const READABLE_BITS: u8 = 16;
const NEAR: u16 = 1_000;

pub(super) fn hue(token: Token) -> String {
    format!("hue{}", token % HUES)
}

pub(super) fn figure(domain: &Domain, NumberLine(stretches): &NumberLine) -> String {
    let has = |is_meant: fn(&Fill) -> bool| stretches.iter().any(|stretch| is_meant(&stretch.fill));
    let mut caption = match has(|fill| matches!(fill, Fill::Sample(_))) {
        true => "<strong>Partly a sample.</strong> A stretch marked “sample” names only the tokens that were seen in it. The rest is exact.",
        false => "Exact for every value.",
    }
    .to_owned();
    caption += " Not to scale.";
    if has(|fill| matches!(fill, Fill::Repeat(_))) {
        caption += " Where a stretch repeats every <var>k</var>, each number has the token of the one that is <var>k</var> nearer to zero.";
    }
    if domain.ty() == Type::Real {
        caption += " An open circle is an end that is left out.";
    }
    if let Some(machine) = domain.ty().machine().filter(|machine| machine.bits > READABLE_BITS) {
        let least = machine.signed.then(|| format!("{} is {}", code("MIN"), machine.min()));
        let greatest = format!("{} is {}", code("MAX"), machine.max());
        caption += &format!(" {}.", series(least.into_iter().chain([greatest])));
    }
    let line = String::from_iter(stretches.iter().map(|stretch| svg(domain, stretch)));
    format!(
        "<figure><div class=\"line\">\n{line}</div><figcaption>{caption}</figcaption></figure>\n"
    )
}

fn svg(domain: &Domain, Stretch { low, high, fill }: &Stretch) -> String {
    let name = |token: &Token| &*domain.tokens[*token];
    let (class, label) = match fill {
        Fill::Token(token) => (hue(*token), name(token).to_owned()),
        Fill::Repeat(period) => ("repeat".to_owned(), format!("repeats every {period}")),
        Fill::Sample(tokens) => {
            let seen = Vec::from_iter(tokens.iter().map(name)).join(", ");
            ("sample".to_owned(), format!("sample: {seen}"))
        }
    };
    let only = match low {
        Bound::Included(value) if low == high => Some(value),
        _ => None,
    };
    let ends = [(low, "-∞"), (high, "∞")].map(|(end, infinity)| match end {
        Bound::Included(value) | Bound::Excluded(value) => {
            [value.to_string(), short(value, domain.ty())]
        }
        Bound::Unbounded => [infinity; 2].map(str::to_owned),
    });
    let [[full_low, low_label], [full_high, high_label]] = ends;
    let bracket = |end: &Bound<Value>, [closed, open]: [char; 2]| {
        if matches!(end, Bound::Included(_)) { closed } else { open }
    };
    let title = match only {
        Some(_) => format!("{full_low}: {label}"),
        None => {
            let (left, right) = (bracket(low, ['[', '(']), bracket(high, [']', ')']));
            format!("{left}{full_low}, {full_high}{right}: {label}")
        }
    };
    let label = cut(&label, LONGEST_LABEL);
    let [low_label, high_label] = [low_label, high_label].map(|text| cut(&text, LONGEST_END));
    let letters =
        |text: &str| text.chars().map(|letter| 1 + usize::from(letter > '\u{2e7f}')).sum::<usize>();
    let below = letters(&low_label) + if only.is_some() { 0 } else { 2 + letters(&high_label) };
    let width = 2 * MARGIN + LETTER_WIDTH * below.max(letters(&label));
    let (middle, right) = (width / 2, width - MARGIN);
    let text = |class: &str, x: usize, y: usize, words: &str| {
        format!("<text class=\"{class}\" x=\"{x}\" y=\"{y}\">{}</text>", escaped(words))
    };
    let dot = |end: &Bound<Value>, x: usize| match end {
        Bound::Included(_) => format!("<circle cx=\"{x}\" cy=\"31\" r=\"3\"/>"),
        Bound::Excluded(_) => format!("<circle class=\"out\" cx=\"{x}\" cy=\"31\" r=\"3\"/>"),
        Bound::Unbounded => String::new(),
    };
    // NaN is nowhere on the line.
    let is_apart = only.and_then(Value::as_float).is_some_and(|float| float.get().is_nan());
    let marks = match only {
        Some(_) => dot(low, middle) + &text("at", middle, 48, &low_label),
        None => [
            format!("<path class=\"span\" d=\"M{MARGIN} 31H{right}\"/>"),
            dot(low, MARGIN),
            dot(high, right),
            text("from", MARGIN - 3, 48, &low_label),
            text("to", right + 3, 48, &high_label),
        ]
        .concat(),
    };
    let (apart, axis) = match is_apart {
        true => (" apart", String::new()),
        false => ("", format!("<path d=\"M0 31H{width}\"/>")),
    };
    format!(
        "<svg class=\"{class}{apart}\" role=\"img\" width=\"{width}\" viewBox=\"0 0 {width} 54\"><title>{}</title>\
         <rect x=\"1\" y=\"1\" width=\"{}\" height=\"22\" rx=\"4\"/>{}{axis}{marks}</svg>\n",
        escaped(&title),
        width - 2,
        text("name", middle, 16, &label),
    )
}

fn short(value: &Value, ty: Type) -> String {
    let wide = ty.machine().filter(|machine| machine.bits > READABLE_BITS);
    let (Some(machine), Some(number)) = (wide, value.as_integer()) else {
        return value.to_string();
    };
    let least = machine.signed.then(|| ("MIN", number - machine.min()));
    let offsets = least.into_iter().chain([("MAX", number - machine.max())]);
    let near = -IBig::from(NEAR)..=IBig::from(NEAR);
    match offsets.into_iter().find(|(_, offset)| near.contains(offset)) {
        Some((extreme, offset)) if offset.is_zero() => extreme.to_owned(),
        Some((extreme, offset)) => format!("{extreme}{offset:+}"),
        None => value.to_string(),
    }
}

fn cut(text: &str, letters: usize) -> String {
    match text.chars().count() > letters {
        true => text.chars().take(letters - 1).chain(['…']).collect(),
        false => text.to_owned(),
    }
}
