//! What abstractions and domains share: modules and scopes, instances, constants, and the type
//! checking of expressions.

mod constant;
mod env;
mod expression;
pub(crate) mod instance;
mod model;
mod program;
mod scope;
mod sort;

#[cfg(feature = "cli")]
pub(crate) use constant::kinds;
pub(crate) use constant::{Constant, allows};
pub(crate) use env::{Env, Helper, Subject, for_tables, unknown_type};
#[cfg(feature = "cli")]
pub(crate) use expression::function_names;
pub(crate) use expression::{
    Builtin, Expressions, Graph, Vocabulary, literal_value, negated, no_cast,
};
pub(crate) use model::{DeclaredMethod, Model};
pub(crate) use program::{Import, Module, ModuleId, Program};
pub(crate) use scope::{Definition, Scope, refuse_duplicates};
pub(crate) use sort::{BlockId, Call, Callee, Carrier, DomainId, Field, Signature, Sort};
