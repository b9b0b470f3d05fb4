//! The seeds of the random tests.

/// `count` seeds. `BASL_SEEDS=FIRST..END` chooses others, for a long search.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    let Ok(chosen) = std::env::var("BASL_SEEDS") else { return 0..count };
    let (first, end) = chosen.split_once("..").expect("BASL_SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}
