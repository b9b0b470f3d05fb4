//! The order of the passes for a Java program or a BIR model.

mod closure;
mod exhibits;
pub(crate) mod families;
mod forms;
mod reasons;
mod reduction;
mod searches;
mod subject;
mod typestates;
mod widening;

pub(crate) use exhibits::{Catalogue, Lines};
pub(crate) use forms::Selection;
pub(crate) use reduction::Reductions;
pub(crate) use searches::{Decided, Decision, Engine, Job};
pub(crate) use subject::{Origin, Subject, is_model, is_program, is_specification};
pub(crate) use typestates::{Reasoning, Sizes};

use crate::driver::Compiler;
