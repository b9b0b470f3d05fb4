//! How states are stored: as trees of runs of words, of which equal ones are kept once. This is
//! tree compression (Laarman, van de Pol and Weber, SPIN 2011).

mod codec;
mod store;
mod symmetry;
mod tree;
mod visited;
mod written;

pub(super) use codec::{Codec, Refusal, Root};
pub(super) use store::Store;
pub(super) use visited::Visited;
