//! BIR: threads that run procedures of guarded commands on a heap. It knows nothing of Java.
//!
//! `docs/reference/bir.md` gives the meaning of each command, and the text form.

mod code;
mod focus;
mod liveness;
mod model;
mod operators;
mod ownership;
mod prefix;
mod relevance;
mod text;
mod unfolding;
mod validate;

pub(crate) use code::{Code, Command, Gap, Handler, Op, Operand, Variable, positions, retain};
pub(crate) use focus::reaching;
pub(crate) use liveness::Liveness;
pub(crate) use model::{
    ConstId, Constant, Content, Field, FieldId, Global, GlobalId, Local, Method, MethodId, Model,
    Predicate, PredicateId, ProcId, Procedure, Shape, Target, Type, TypeId,
};
pub(crate) use operators::{Binary, Builtin, Kind, Math, Order, Scalar, Test, Trap};
pub(crate) use ownership::Ownership;
pub(crate) use prefix::SingleThreadedPrefix;
pub(crate) use relevance::Relevance;
pub(crate) use text::{Names, Spelt, parse, token_ranges, write_code};
pub(crate) use validate::{Part, validate};
