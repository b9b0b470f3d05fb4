//! Decides rewrite systems that `basl build` or a build script has compiled from `.spad` files.
//!
//! ```
//! # mod model {
//! #     pub static TABLE: basl::spad::Table = (1, "model.spad", &["Main", "Error"], &[],
//! #         &[(1, &[0]), (1, &[1]), (5, &[1])], &[], 0, &[("fails", 2)]);
//! # }
//! use basl::spad::{Options, System, Verdict};
//!
//! for outcome in System::new(&model::TABLE)?.verify(&Options::new()) {
//!     assert_eq!(outcome.verdict(), Verdict::Holds, "{outcome}");
//! }
//! # Ok::<(), basl::Error>(())
//! ```

// The systems are process rewrite systems (Mayr, Information and Computation 2000) with handshakes,
// as in SPADE (Patin, Sighireanu and Touili, CAV 2007). Three passes lead from syntax to a verdict,
// and none of them reads or prints.
//
// 1. `check` resolves names and types. It needs the abstractions' tokens, but not their tables.
// 2. `ground` gives the parameters each of their values. After it, only the shared variables are data.
// 3. `engine::verify` decides the bad sets.

mod access;
mod api;
mod budget;
mod check;
pub(crate) mod engine;
mod folding;
mod ground;
mod linear;
mod lint;
mod rules;
mod sets;
mod sort;
mod system;
pub(crate) mod table;
mod terms;
mod typed;
mod verdict;

pub use api::{Options, Outcome, System, Verdict};
pub use engine::{Method, TraceMove, TraceStep};
pub use table::Table;

use access::{Access, Assignment, MAX_CONSTANT, Test, Variable};
use budget::{Budget, Budgeted, Stop, if_small, table_bytes};
pub(crate) use check::{abstract_sorts, check};
pub(crate) use ground::{Model, ground};
use linear::{Bound, Linear};
pub(crate) use lint::warn_of_whole_term;
use rules::{Effect, Rules, Stem};
use sets::{Chains, ClassId, Classes, Grammar, Members, Recogniser, Set, SetId, State};
use sort::Datum;
pub(crate) use sort::{Family, Sort};
use system::{BadSet, Case, Label, MAX_LEFT, MAX_PARTIES, ProcessId, Rule, RuleId};
pub(crate) use system::{DEADLOCK, Joint, Node, NodeId, Role, System as Ground};
use terms::{Contents, MAX_SIZE, Part, Parts, Shape, TermId, Terms};
pub(crate) use typed::Typed;
pub(crate) use verdict::diagnose;

/// Numbers its items in the order in which they came.
type Interner<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;

trait Intern<T> {
    /// The item's number. It is added if it is new.
    fn intern(&mut self, item: T) -> usize;
}

impl<T: std::hash::Hash + Eq> Intern<T> for Interner<T> {
    fn intern(&mut self, item: T) -> usize {
        let (number, _) = self.insert_full(item);
        number
    }
}
