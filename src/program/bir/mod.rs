//! BIR, the intermediate representation of programs: threads that run procedures of three-address
//! commands on a heap. It knows nothing of Java.
//!
//! `model` and `code` define it, `text` prints and parses it, and `validate` checks it. The other
//! files are small analyses that several engines share. The manual gives each command's meaning.

mod arithmetic;
mod builder;
mod call_graph;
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

pub(crate) use builder::{CodeBuilder, Label};
pub(crate) use call_graph::reaching;
pub(crate) use code::{
    Code, Command, Gap, Handler, Insertion, Op, Operand, Variable, positions, retain,
};
pub(crate) use liveness::Liveness;
pub(crate) use model::{
    ConstId, Constant, Content, Field, FieldId, Global, GlobalId, Local, Method, MethodId, Model,
    Predicate, PredicateId, ProcId, Procedure, Shape, Target, Type, TypeId,
};
pub(crate) use operators::{Binary, Builtin, Kind, Locking, Math, Order, Scalar, Test, Trap};
pub(crate) use ownership::Ownership;
pub(crate) use prefix::SingleThreadedPrefix;
pub(crate) use relevance::{FlowGraph, Relevance};
pub(crate) use text::{Names, Spelt, parse, token_ranges, write_code};
pub(crate) use validate::{Part, validate};

/// Parses the declarations of a model that starts with `main`.
#[cfg(test)]
pub(crate) fn parsed(declarations: &str) -> Result<Model, String> {
    use crate::base::source::{Source, Sources};
    let text = format!("bir 1\nstart main\n{declarations}\nend\n");
    let source = Source::decode("a.bir".as_ref(), text.clone().into()).ok().unwrap();
    parse(&text, Sources::default().add(source)).map_err(|error| error.message)
}
