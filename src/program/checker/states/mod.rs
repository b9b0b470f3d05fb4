//! How states are stored: as trees of runs of words, of which equal ones are kept once.

mod codec;
mod store;
mod symmetry;
mod tree;
mod visited;
mod written;

pub(super) use codec::{Codec, Refusal, Root};
pub(super) use store::Store;
pub(super) use visited::Visited;
