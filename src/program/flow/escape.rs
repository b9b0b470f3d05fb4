//! Which objects more than one thread may reach.

use fixedbitset::FixedBitSet;

use super::{Cell, Flow};

/// The constants, and what they, the globals and the objects of threads lead to.
pub(super) fn shared(flow: &Flow) -> FixedBitSet {
    let mut referents = vec![Vec::new(); flow.objects.len()];
    let mut pending: Vec<_> = (0..flow.objects.len()).filter(|&at| flow.objects[at].1).collect();
    for (cell, value) in &flow.cells {
        let all = value.objects.iter().map(|&object| object as usize);
        match *cell {
            Cell::Field(object, _) | Cell::Elements(object) => {
                referents[object as usize].extend(all)
            }
            _ => pending.extend(all),
        }
    }
    let is_shared = crate::program::bir::reaching(&referents, pending);
    let mut all = FixedBitSet::with_capacity(is_shared.len());
    all.extend((0..is_shared.len()).filter(|&at| is_shared[at]));
    all
}
