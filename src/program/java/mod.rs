//! Extracts a BIR model from a Java program. It decides nothing.
//!
//! Sources become class files, each reachable method is lifted to three-address IR, and linking
//! resolves that against the models of the library and the JDK.

mod class;
mod class_file;
mod declared;
mod descriptor;
mod facts;
mod inputs;
mod ir;
mod junit;
mod launcher;
mod lift;
mod link;
mod loader;
mod patches;
mod symbols;

use std::collections::BTreeSet;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub(crate) use inputs::{
    Encoding, Layout, Modules, Request, Snapshot, Snapshots, is_input, modules,
};
pub(crate) use junit::{Plan, Standing, Test};
pub(crate) use link::{Goal, Protocol, spelling};

use crate::base::deadline::Deadline;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Sources;
use crate::program::bir::{Model, Target};
use crate::program::checker::{Obstacle, Report, Witness};
use crate::program::typestate::Suspect;
use crate::program::typestate::outline::Outline;
use crate::property::Typestate;
use class::{Class, Flags, Name, Origin};
use declared::{FieldRef, MemberKey, MethodRef};
use facts::Facts;
use lift::Emitter;
use link::{Boot, Demands, Session};
use loader::Loader;
use symbols::{Invoke, Literal, Member, UniqueNames};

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
    pub variables: Vec<Target>,
}

/// The classes of the inputs and of the class path, which several programs may share.
pub(crate) struct Classes {
    loader: &'static Loader,
    request: Request,
}

impl Classes {
    pub fn open(request: Request, sources: &mut Sources) -> Result<Self, Vec<Diagnostic>> {
        let inputs = inputs::gather(&request, sources)?;
        Ok(Self { loader: Loader::new(inputs).map_err(|error| vec![error])?, request })
    }

    /// Opening it again compiles nothing.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// About its inputs, since this was last asked.
    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        self.loader.take_warnings()
    }

    pub fn has_main(&self) -> Result<bool, Diagnostic> {
        let is_named = self.request.main.is_some() || self.loader.declared_main().is_some();
        Ok(is_named || !launcher::classes_with_main(self.loader)?.is_empty())
    }

    /// Whether JUnit is on the class path.
    pub fn may_have_tests(&self) -> bool {
        junit::is_present(self.loader)
    }

    pub fn tests(&self) -> Result<Vec<Test>, Diagnostic> {
        junit::discover(self.loader, &self.request.properties)
    }

    /// The program that `main` starts. Its models will be able to replay `runs`.
    pub fn program(&self, runs: Vec<Witness>) -> Result<Program, Diagnostic> {
        let named = self.request.main.clone().or_else(|| self.loader.declared_main());
        self.loader.begin(launcher::main_class(self.loader, named)?);
        Ok(Program::new(self.loader, self.request.clone(), runs))
    }

    /// The same for a test. An earlier program of these classes must no longer be used.
    pub fn test(&self, plan: &Plan, runs: Vec<Witness>, deadline: Deadline) -> Program {
        self.loader.begin(junit::add_harness(self.loader, plan));
        let mut program =
            Program::new(self.loader, Request { deadline, ..self.request.clone() }, runs);
        program.session.facts.set("isTest", true);
        program
    }
}

/// Classes, with the one whose `main` starts them, and what is known of their runs.
pub(crate) struct Program {
    session: Session,
    /// Runs whose demands are still to be collected. None once the program has been run.
    runs: Option<Vec<Witness>>,
}

/// What running and searching a program have shown it to need. With that, its model is linked at
/// once.
#[derive(Serialize, Deserialize)]
pub(crate) struct Needs {
    facts: BTreeSet<String>,
    demands: Vec<String>,
    keys: Vec<String>,
    booted: Vec<String>,
}

impl Program {
    fn new(loader: &'static Loader, request: Request, runs: Vec<Witness>) -> Self {
        let (release, uses_shortcuts) = (loader.release, request.uses_shortcuts);
        let mut facts = Facts { release, uses_shortcuts, ..Facts::default() };
        facts.set("wakesSpuriously", request.wakes_spuriously);
        facts.set("hasThreshold", request.time_threshold.is_some());
        let (request, demands) = (Rc::new(request), Demands::default());
        let session = Session { loader, request, facts, demands, boot: None };
        Self { session, runs: Some([vec![Witness::default()], runs].concat()) }
    }

    pub fn needs(&self) -> Needs {
        let Session { loader, facts, demands, boot, .. } = &self.session;
        let booted = boot
            .iter()
            .flat_map(|boot| Vec::from_iter(boot.borrow().classes().map(ToString::to_string)));
        let (facts, demands) = (facts.known.clone(), demands.iter().cloned().collect());
        Needs { facts, demands, keys: loader.keys(), booted: booted.collect() }
    }

    /// Takes these for its own, without running.
    pub fn adopt(&mut self, needs: Needs) -> Result<(), Diagnostic> {
        needs.keys.iter().for_each(|key| _ = self.session.loader.number(key));
        if needs.facts.iter().any(|fact| facts::is_interning(fact)) {
            self.session.loader.forget_lifted();
        }
        (self.session.facts.known, self.runs) = (needs.facts, None);
        self.session.demands = needs.demands.into_iter().collect();
        self.boot()?;
        self.session.boot.iter().for_each(|boot| boot.borrow_mut().initialise_all(&needs.booted));
        Ok(())
    }

    /// Whether its models have all that only an endless run can show, such as a thread that
    /// starves at a lock of the library.
    pub fn expects_loops(&self) -> bool {
        self.session.facts.known.contains("hasLiveness")
    }

    pub fn expect_loops(&mut self) {
        self.session.facts.set("hasLiveness", true);
    }

    pub fn extract(&mut self, goal: Goal) -> Result<Extracted, Vec<Diagnostic>> {
        let facts = &mut self.session.facts;
        facts.set("hasTypestate", goal.protocol.is_some());
        let seeks_leaks = goal.protocol.is_some_and(|protocol| protocol.typestate.seeks_leaks());
        facts.set("seeksLeaks", seeks_leaks);
        if goal.specification.properties.iter().any(|claim| claim.temporal.has_liveness()) {
            self.expect_loops();
        }
        if let Some(runs) = self.runs.take() {
            self.collect_demands(&runs, &[]).map_err(|error| vec![error])?;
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
        if report.reasons.iter().any(|reason| reason.obstacle == Obstacle::Loops) {
            self.expect_loops();
            return Ok(true);
        }
        let unlinked = report.reasons.iter().filter(|reason| reason.is_unlinked());
        let demands: Vec<_> = unlinked.map(|reason| reason.text.clone()).collect();
        let before = self.session.demands.len();
        match &report.unlinked_runs[..] {
            [] if !demands.is_empty() => self.collect_demands(&[Witness::default()], &demands)?,
            runs @ [_, ..] if !report.reasons.is_empty() => self.collect_demands(runs, &demands)?,
            _ => {}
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

    fn collect_demands(&mut self, runs: &[Witness], demands: &[String]) -> Result<(), Diagnostic> {
        while !self.boot().and_then(|()| link::collect_demands(&mut self.session, runs, demands))? {
        }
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
        link::subject_of_field(self.session.loader, class, name)
    }

    /// `is_standard` says that the typestate's events need not all be methods of this program.
    pub fn outline(
        &mut self,
        typestate: Option<&Typestate>,
        is_standard: bool,
    ) -> Result<(Outline, Option<Protocol>), Vec<Diagnostic>> {
        self.session.loader.without_models(|| link::outline(&self.session, typestate, is_standard))
    }
}

#[cfg(fuzzing)]
pub(crate) fn lift_every_method(bytes: Vec<u8>) {
    let Ok(class) = Class::parse(bytes, Origin::User, String::new()) else { return };
    for method in 0..class.methods.len() {
        if let Ok(lift::Ir { code, .. }) =
            lift::lift(&class, method, &Default::default(), &Facts::default())
        {
            crate::program::bir::Liveness::new(&code, |_, _| true);
        }
    }
}
