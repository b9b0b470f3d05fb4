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
pub(crate) use link::{Goal, Protocol, spelling};

use crate::bir::{Model, Target};
use crate::diagnostic::Diagnostic;
use crate::property::Typestate;
use crate::source::Sources;
use crate::typestate::Suspect;
use crate::typestate::outline::Outline;
use lift::Facts;
use loader::Loader;

pub(crate) struct Extracted {
    pub model: Model,
    /// The IR of the user's reachable methods, if it was asked for.
    pub ir: String,
    pub bound: Vec<Bound>,
    /// The properties of a typestate, by their names.
    pub suspects: Vec<(String, Suspect)>,
}

/// The variables of one type that a `bind` line names.
pub(crate) struct Bound {
    /// Among the specification's bindings.
    pub position: usize,
    /// The type on which Java computes with them, or the model of their class.
    pub subject: &'static str,
    pub variables: Vec<crate::bir::Target>,
}

/// Classes, with the one whose `main` starts them.
pub(crate) struct Program {
    loader: Loader,
    main: class::Name,
    request: Request,
    facts: Facts,
}

impl Program {
    pub fn open(
        paths: &[PathBuf],
        request: Request,
        sources: &mut Sources,
    ) -> Result<Self, Vec<Diagnostic>> {
        let inputs = inputs::gather(paths, &request, sources)?;
        let (wakes_spuriously, release) = (request.wakes_spuriously, inputs.jdk.release);
        let mut loader = Loader::new(inputs).map_err(|error| vec![error])?;
        let main = loader.main_class(request.main.as_deref()).map_err(|error| vec![error])?;
        Ok(Self {
            loader,
            main,
            request,
            facts: Facts { wakes_spuriously, release, ..Facts::default() },
        })
    }

    pub fn extract(&mut self, goal: Goal) -> Result<Extracted, Vec<Diagnostic>> {
        loop {
            let linked =
                link::link(&mut self.loader, &self.main, (&self.request, goal), self.facts)
                    .map_err(|error| vec![error])?;
            // Waiting is much cheaper where nothing interrupts, so that is tried first.
            if !linked.interrupts || self.facts.may_interrupt {
                return if linked.errors.is_empty() {
                    Ok(linked.extracted)
                } else {
                    Err(linked.errors)
                };
            }
            self.facts.may_interrupt = true;
        }
    }

    /// What an abstraction of a field or a global must extend, if it can have one.
    pub fn subject_of(&mut self, model: &Model, target: &Target) -> Option<&'static str> {
        let (class, name) = match target {
            Target::Field(owner, name) => (&*model[*owner].name, &**name),
            Target::Global(name) => name.rsplit_once('.')?,
            Target::Local(..) => return None,
        };
        link::subject_of_field(&mut self.loader, class, name)
    }

    /// `is_standard` says that the typestate's events need not all be methods of this program.
    pub fn outline(
        &mut self,
        typestate: Option<&Typestate>,
        is_standard: bool,
    ) -> Result<(Outline, Option<Protocol>), Vec<Diagnostic>> {
        self.loader.without_models(|own| {
            link::outline(own, &self.main, (typestate, is_standard), self.facts)
        })
    }
}

#[cfg(fuzzing)]
pub(crate) fn lift_every_method(bytes: Vec<u8>) {
    let Ok(class) = class::Class::parse(bytes, class::Origin::User, String::new()) else { return };
    for method in 0..class.methods.len() {
        if let Ok((code, _)) = lift::lift(&class, method, &mut Default::default(), Facts::default())
        {
            crate::bir::Liveness::new(&code, |_, _| true);
        }
    }
}
