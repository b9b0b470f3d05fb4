//! Thread-escape analysis: which objects more than one thread may reach.

use super::{Cell, Flow};
use crate::program::bir::reaching;

/// By object. The constants escape, and what they, the globals and the objects of threads lead to.
pub(super) fn shared(flow: &Flow) -> Vec<bool> {
    let mut referents = vec![Vec::new(); flow.objects.len()];
    let mut roots: Vec<_> =
        (0..flow.objects.len()).filter(|&at| flow.objects[at].is_constant).collect();
    for (cell, value) in &flow.cells {
        let held = value.objects.iter().map(|&object| object as usize);
        match *cell {
            Cell::Field(owner, _) | Cell::Elements(owner) => referents[owner as usize].extend(held),
            _ => roots.extend(held),
        }
    }
    reaching(&referents, roots)
}
