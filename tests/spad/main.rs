//! Rewrite systems, as their users meet them.

#[path = "../support/sandbox.rs"]
#[allow(dead_code, reason = "the compiler's tests use the rest")]
mod sandbox;
#[path = "../support/seeds.rs"]
mod seeds;

mod engines;
mod examples;
mod generate;
mod language;
mod oracle;
mod protocol;
mod protocols;
mod random;
mod rust;
mod slips;
mod snapshots;
