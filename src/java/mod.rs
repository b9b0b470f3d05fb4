//! Extracts a BIR model from a Java program. It explores no state.
//!
//! Sources become class files, each reachable method is lifted to three-address IR, and linking
//! resolves that against the models of the library and the JDK.

mod class;
mod descriptor;
mod inputs;
mod ir;
mod lift;
mod link;
mod loader;
mod patches;
mod symbols;

use std::path::PathBuf;

pub(crate) use inputs::{Request, is_input};
pub(crate) use link::spelling;

use crate::bir::Model;
use crate::diagnostic::Diagnostic;
use crate::property::Specification;
use crate::source::Sources;
use lift::Facts;
use loader::Loader;

pub(crate) struct Extracted {
    pub model: Model,
    /// The IR of the user's reachable methods, if it was asked for.
    pub ir: String,
    pub bound: Vec<Bound>,
}

/// The variables of one type that a `bind` line names.
pub(crate) struct Bound {
    /// Among the specification's bindings.
    pub position: usize,
    /// The type on which Java computes with them, or the model of their class.
    pub subject: &'static str,
    pub variables: Vec<crate::bir::Target>,
}

pub(crate) fn extract(
    paths: &[PathBuf],
    request: &Request,
    specification: &Specification,
    sources: &mut Sources,
) -> Result<Extracted, Vec<Diagnostic>> {
    let inputs = inputs::gather(paths, request, sources)?;
    let mut facts = Facts {
        may_interrupt: false,
        wakes_spuriously: request.wakes_spuriously,
        release: inputs.jdk.release,
    };
    let mut loader = Loader::new(inputs).map_err(|error| vec![error])?;
    let main = loader.main_class(request.main.as_deref()).map_err(|error| vec![error])?;
    loop {
        let linked = link::link(&mut loader, &main, (request, specification), facts)
            .map_err(|error| vec![error])?;
        // Waiting is much cheaper where nothing interrupts, so that is tried first.
        if linked.interrupts == facts.may_interrupt || facts.may_interrupt {
            return if linked.errors.is_empty() {
                Ok(linked.extracted)
            } else {
                Err(linked.errors)
            };
        }
        facts.may_interrupt = true;
    }
}
