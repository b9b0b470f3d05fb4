//! Damages a source in a few places.

use fastrand::Rng;

/// `fragments` has words that may be put in, with spaces between them.
pub fn mangle(source: &str, fragments: &str, rng: &mut Rng) -> Vec<u8> {
    let fragments: Vec<_> = fragments.split(' ').chain(["\r", "\n", "\t", "\x0c"]).collect();
    let mut words: Vec<_> = source.split_inclusive([' ', '\n', '(', '{', ',', ';']).collect();
    words.retain(|word| *word != " ");
    for _ in 0..rng.usize(1..=3) {
        let (at, other) = (rng.usize(..words.len()), rng.usize(..words.len()));
        match rng.u8(..6) {
            0 => words[at] = "",
            1 => words.swap(at, other),
            2 => words.insert(at, words[other]),
            3 => words[at] = rng.choice(&fragments).unwrap(),
            _ => words.insert(at, rng.choice(&fragments).unwrap()),
        }
    }
    let mut bytes = words.concat().into_bytes();
    let at = rng.usize(..bytes.len());
    match rng.u8(..12) {
        0 => bytes.truncate(at),
        1 => bytes[at] = rng.u8(..),
        _ => {}
    }
    bytes
}
