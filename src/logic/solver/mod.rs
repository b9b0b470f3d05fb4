//! Finds values that satisfy a formula, or proves that there are none. The only user of Z3.
//!
//! `search` chooses the method. A value that is found has been replayed in
//! [`crate::logic::concrete`], so it cannot be wrong. A proof trusts an encoding (`encode` with
//! `linear` or `exact`) and Z3, or else interval evaluation (`enclosure` and `block`).

mod affine;
mod backend;
mod bisect;
mod block;
mod cache;
mod divisors;
mod effort;
mod enclosure;
mod encode;
mod exact;
#[cfg(feature = "engines")]
mod expression;
mod linear;
mod progression;
mod query;
mod region;
mod search;
pub(crate) mod smtlib;
mod term;
mod workers;

pub(crate) use affine::wrapping_multiple;
#[cfg(feature = "engines")]
pub(crate) use backend::server::{Horn, Question, Reply, Satisfiability, receive, send, serve};
pub(crate) use block::{Bits, Block, Operator};
pub(crate) use cache::Cache;
#[cfg(feature = "engines")]
pub(crate) use cache::Entry as CacheEntry;
pub(crate) use divisors::divisors;
pub(crate) use effort::Effort;
#[cfg(test)]
pub(crate) use effort::Methods;
#[cfg(feature = "engines")]
pub(crate) use expression::Expression;
pub(crate) use progression::Progression;
pub(crate) use query::Query;
pub(crate) use region::{Region, each_point, point_count};
pub(crate) use search::{Answer, Searcher};
pub(crate) use workers::{Abandoned, run_workers, supervise};

pub(crate) type Interval = super::interval::Interval<super::interval::Bound>;
