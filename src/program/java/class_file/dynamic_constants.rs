//! The parser refuses a dynamic constant as an argument of a bootstrap method, which is how `javac`
//! writes a qualified enum constant in a `switch`. Such an entry of the constant pool is as long as
//! that of a float, so it is given a float's tag, and is known again by its bits.

use super::contents::{Contents, Reader};

const FLOAT: u8 = 4;
const DYNAMIC: u8 = 17;

/// The bits of the floats that now stand for dynamic constants.
pub(super) fn disguise(bytes: &mut [u8], contents: &Contents) -> Vec<u32> {
    let mut disguised = Vec::new();
    for &start in contents.constants.iter().flatten() {
        if let [DYNAMIC, rest @ ..] = &bytes[start as usize..] {
            disguised.extend(Reader(rest).word());
            bytes[start as usize] = FLOAT;
        }
    }
    disguised
}
