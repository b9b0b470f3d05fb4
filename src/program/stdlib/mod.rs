//! The standard library's tables as Rust, so that an engine needs no solver for them.
//!
//! `tables.rs` is generated. It is behind a feature, so that the compiler builds when it is stale.

pub(crate) mod tables;

/// The cells of an operation of a standard abstraction on a type, if its table is here. Each has a
/// bit for each result, one for each that needs an overflow, and whether it traps.
pub(crate) fn cells(abstraction: &str, ty: &str, operation: &str) -> Option<Vec<(u8, u8, bool)>> {
    macro_rules! of {
        ($name:ident) => {{
            let table = tables::$name::TABLE;
            let own = table.operations.iter().find(|own| own.name == operation)?;
            let cells = own.cells.iter().map(|&at| table.cells[usize::from(at)]);
            cells.map(|own| (own.results[0], own.overflow_only[0], own.traps)).collect()
        }};
    }
    Some(match (abstraction, ty) {
        ("Point", "int") => of!(IntPoint),
        ("Signs", "int") => of!(IntSigns),
        ("Signs", "long") => of!(LongSigns),
        ("Signs", "double") => of!(DoubleSigns),
        ("EvenOdd", "int") => of!(IntEvenOdd),
        ("EvenOdd", "long") => of!(LongEvenOdd),
        ("FloatClasses", "double") => of!(DoubleClasses),
        _ => return None,
    })
}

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
