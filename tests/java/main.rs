//! Java programs and BIR models, as their users meet them.

#[path = "../support/browser.rs"]
mod browser;
#[path = "../support/junit.rs"]
mod junit;
#[path = "../support/mangle.rs"]
mod mangle;
#[path = "../support/sandbox.rs"]
#[allow(dead_code, reason = "the compiler's tests use the rest")]
mod sandbox;
#[path = "../support/seeds.rs"]
mod seeds;

mod arithmetic;
mod bindings;
mod bir;
mod bounds;
mod build_tools;
mod corpus;
mod doubtful;
mod endless;
mod formats;
mod futures;
mod generate;
mod inputs;
mod jars;
mod jdk;
mod litmus;
mod long;
mod loops;
mod modern;
mod numeric;
mod oracle;
mod orders;
mod programs;
mod project;
mod properties;
mod protocols;
mod random;
mod reduction;
mod report;
mod sequential;
mod shortcuts;
mod smv;
mod spin;
mod suites;
mod surroundings;
mod temporal;
mod time;
mod traces;
mod typestates;
mod unbounded;
