//! The standard library's tables as Rust, so that an engine needs no solver for them.
//!
//! `tables.rs` is generated. It is behind a feature, so that the compiler builds when it is stale.

pub(crate) mod tables;

#[cfg(test)]
mod tests {
    use super::tables::{IntSigns, Item, ListContains, ListContainsStep};

    #[test]
    fn the_tables_can_be_consulted() {
        assert_eq!(IntSigns::of(i32::MAX).increment_no_overflow(), IntSigns::Pos.into());
        let steps = ListContains::default().add(Item::Tracked);
        assert_eq!(steps, [ListContainsStep::Returns(ListContains::Present, true)]);
    }
}
