//! Extracts a BIR model from a Java program. It decides nothing.
//!
//! Sources become class files, each reachable method is lifted to three-address IR, and linking
//! resolves that against the models of the library and the JDK.

mod class;
mod class_file;
mod descriptor;
mod inputs;
mod ir;
mod lift;
mod link;
mod loader;
mod patches;
mod symbols;

use std::path::PathBuf;
use std::rc::Rc;

pub(crate) use inputs::{Encoding, Request, is_input};
pub(crate) use link::{Goal, Protocol, spelling};

use crate::base::diagnostic::Diagnostic;
use crate::base::source::Sources;
use crate::program::bir::{Model, Target};
use crate::program::checker::{Report, Witness};
use crate::program::typestate::Suspect;
use crate::program::typestate::outline::Outline;
use crate::property::Typestate;
use lift::Facts;
use link::{Boot, Session};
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
    pub variables: Vec<crate::program::bir::Target>,
}

/// Classes, with the one whose `main` starts them, and what is known of their runs.
pub(crate) struct Program {
    session: Session,
    /// Runs that are still to be scouted. None once the program has been.
    leads: Option<Vec<Witness>>,
}

impl Program {
    /// `leads` are runs that its models should be able to replay.
    pub fn open(
        paths: &[PathBuf],
        request: Request,
        leads: Vec<Witness>,
        sources: &mut Sources,
    ) -> Result<Self, Vec<Diagnostic>> {
        let inputs = inputs::gather(paths, &request, sources)?;
        let loader = Rc::new(Loader::new(inputs).map_err(|error| vec![error])?);
        // Freeing thousands of parsed methods would take longer than a small search does.
        std::mem::forget(Rc::clone(&loader));
        let main = loader.main_class(request.main.as_deref()).map_err(|error| vec![error])?;
        let given = [
            ("wakesSpuriously", request.wakes_spuriously),
            ("hasThreshold", request.time_threshold.is_some()),
        ];
        let known =
            given.iter().filter(|(_, holds)| *holds).map(|&(fact, _)| fact.into()).collect();
        let (facts, request) = (Facts { known, release: loader.release }, Rc::new(request));
        let (symbols, demands, boot) = Default::default();
        let session = Session { loader, symbols, main, request, facts, demands, boot };
        Ok(Self { session, leads: Some([vec![Witness::default()], leads].concat()) })
    }

    pub fn extract(&mut self, goal: Goal) -> Result<Extracted, Vec<Diagnostic>> {
        let seeks_leaks = goal.protocol.map(|protocol| protocol.typestate.seeks_leaks());
        for (fact, holds) in
            [("hasTypestate", seeks_leaks.is_some()), ("seeksLeaks", seeks_leaks == Some(true))]
        {
            self.session.facts.known.remove(fact);
            self.session.facts.known.extend(holds.then(|| fact.to_owned()));
        }
        if goal.specification.properties.iter().any(|(temporal, _)| temporal.has_liveness()) {
            self.session.facts.known.insert("hasLiveness".to_owned());
        }
        if let Some(leads) = self.leads.take() {
            self.scout(&leads, &[]).map_err(|error| vec![error])?;
        }
        loop {
            self.boot().map_err(|error| vec![error])?;
            if let Some(extracted) = link::link(&mut self.session, goal)? {
                return Ok(extracted);
            }
        }
    }

    /// Takes in what a search has found its model to lack. Whether the next model will be larger.
    pub fn widen(&mut self, report: &Report) -> Result<bool, Diagnostic> {
        let unlinked = report.reasons.iter().filter(|reason| reason.is_unlinked());
        let demands: Vec<_> = unlinked.map(|reason| reason.text.clone()).collect();
        let before = self.session.demands.len();
        if !report.reasons.is_empty() && (!demands.is_empty() || !report.unlinked_runs.is_empty()) {
            let leads = if report.unlinked_runs.is_empty() {
                &[Witness::default()]
            } else {
                &report.unlinked_runs[..]
            };
            self.scout(leads, &demands)?;
        }
        Ok(self.session.demands.len() > before)
    }

    /// About its inputs, since this was last asked.
    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        self.session.loader.take_warnings()
    }

    pub fn has_run_library(&self) -> bool {
        !self.session.demands.is_empty()
    }

    fn scout(&mut self, leads: &[Witness], demands: &[String]) -> Result<(), Diagnostic> {
        while !self.boot().and_then(|()| link::scout(&mut self.session, leads, demands))? {}
        Ok(())
    }

    fn boot(&mut self) -> Result<(), Diagnostic> {
        if self.session.boot.is_none() {
            self.session.boot = Some(Rc::new(Boot::new(&self.session)?.into()));
        }
        Ok(())
    }

    /// What an abstraction of a field or a global must extend, if it can have one.
    pub fn subject_of(&mut self, model: &Model, target: &Target) -> Option<&'static str> {
        let (class, name) = match target {
            Target::Field(owner, name) => (&*model[*owner].name, &**name),
            Target::Global(name) => name.rsplit_once('.')?,
            Target::Local(..) => return None,
        };
        link::subject_of_field(&self.session, class, name)
    }

    /// `is_standard` says that the typestate's events need not all be methods of this program.
    pub fn outline(
        &mut self,
        typestate: Option<&Typestate>,
        is_standard: bool,
    ) -> Result<(Outline, Option<Protocol>), Vec<Diagnostic>> {
        self.session
            .loader
            .without_models(|| link::outline(&self.session, (typestate, is_standard)))
    }
}

#[cfg(fuzzing)]
pub(crate) fn lift_every_method(bytes: Vec<u8>) {
    let Ok(class) = class::Class::parse(bytes, class::Origin::User, String::new()) else { return };
    for method in 0..class.methods.len() {
        if let Ok((code, _)) =
            lift::lift(&class, method, &mut Default::default(), &Facts::default())
        {
            crate::program::bir::Liveness::new(&code, |_, _| true);
        }
    }
}
