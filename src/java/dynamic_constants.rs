//! The parser refuses a dynamic constant as an argument of a bootstrap method, which is how `javac`
//! writes a qualified enum constant in a `switch`. Such an entry of the constant pool is as long as
//! that of a float, so it is given a float's tag, and is known again by its bits.

const FLOAT: u8 = 4;
const DYNAMIC: u8 = 17;
const POOL_COUNT_AT: usize = 8;

fn number_at(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u16::from_be_bytes(*bytes.get(at..)?.first_chunk()?).into())
}

/// The bits of the floats that now stand for dynamic constants. None, if the pool is damaged.
pub(super) fn disguise(bytes: &mut [u8]) -> Option<Vec<u32>> {
    let (count, mut disguised) = (number_at(bytes, POOL_COUNT_AT)?, Vec::new());
    let (mut entry, mut at) = (1, POOL_COUNT_AT + 2);
    while entry < count {
        let tag = *bytes.get(at)?;
        if tag == DYNAMIC {
            disguised.push(u32::from_be_bytes(*bytes.get(at + 1..)?.first_chunk()?));
            bytes[at] = FLOAT;
        }
        // The lengths are those of section 4.4 of the virtual machine's specification.
        at += match tag {
            1 => 3 + number_at(bytes, at + 1)?,
            7 | 8 | 16 | 19 | 20 => 3,
            15 => 4,
            5 | 6 => 9,
            _ => 5,
        };
        entry += if matches!(tag, 5 | 6) { 2 } else { 1 };
    }
    Some(disguised)
}
