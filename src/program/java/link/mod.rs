//! Links a program's classes into a BIR model. [`run_passes`] lists the passes.
//!
//! The main pass is a fixpoint, since lowering one method finds others. Each of its parts owns its
//! state, and is lent those above it in this table that it needs.
//!
//! | Module | Job |
//! |---|---|
//! | [`hierarchy`], [`resolution`] | Load types, and find the member that a name means |
//! | [`builder`] | Gives types, fields, globals and constants their places in the model |
//! | [`procedures`] | Decides which methods are linked, and keeps the work list |
//! | [`predicates`], [`monitor`] | Instrument code for a specification or a typestate |
//! | [`initialisers`] | Decides when each class is initialised |
//! | [`lower`], [`reflection`] | Turn IR into BIR, and answer what the program asks of its classes |
//! | [`linker`] | Runs these until nothing is pending |
//!
//! All of the program's own code that may be reached is linked. A method of a library or of the JDK
//! is an `unlinked` gap until a run demands it. [`growth`] finds such demands, and [`boot`] runs the
//! JDK's static initialisers. Each has a linker of its own, whose model grows while it runs.
//!
//! What cannot be resolved becomes a gap too, and so matters only if it is run.

mod attributes;
mod bindings;
mod boot;
mod builder;
mod growth;
mod hierarchy;
mod initialisers;
mod linker;
mod locks;
mod lower;
mod monitor;
mod outline;
mod predicates;
mod procedures;
mod protocol;
mod races;
mod reflection;
mod resolution;
mod source_names;

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::class::damaged;
use super::{Extracted, Facts, Loader, Origin, Request};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Span;
use crate::program::bir::{self, Gap, Model, Part};
use crate::property::Specification;
pub(crate) use bindings::spelling;
pub(super) use bindings::subject_of_field;
pub(super) use boot::Boot;
use builder::ModelBuilder;
pub(super) use growth::collect_demands;
use hierarchy::Hierarchy;
use linker::{Instrumentation, Linker, Mode};
use monitor::{FOLLOWS_STREAMS, Monitor};
pub(super) use outline::outline;
use predicates::Predicates;
use procedures::{Eagerness, Procedures, Variant};
pub(crate) use protocol::Protocol;

const THREAD: &str = "java/lang/Thread";
const TRAPS: &str = "basl/model/Traps";
const ASSERTION: &str = "assertion";

/// What runs have asked for, each as the text of an `unlinked` gap.
pub(super) type Demands = IndexSet<String, FxBuildHasher>;

/// What lasts from one linking of a program to the next.
#[derive(Clone)]
pub(super) struct Session {
    pub loader: &'static Loader,
    pub request: Rc<Request>,
    pub facts: Facts,
    pub demands: Demands,
    pub boot: Option<Rc<RefCell<Boot>>>,
}

/// What is built into a model.
#[derive(Clone, Copy)]
pub(crate) struct Goal<'a> {
    pub specification: &'a Specification,
    /// A typestate takes the place of the specification's temporal properties.
    pub protocol: Option<&'a Protocol>,
    /// The full names of the methods that get a copy for each call.
    pub apart: &'a [String],
}

/// Why something was not linked.
#[derive(Clone)]
enum Failure {
    /// The model gets a gap, with a phrase that names what is lacking.
    Gap(Gap, String),
    Error(Box<Diagnostic>),
    /// The boot has begun again, so the linking must too.
    Outdated,
}

type Found<T = ()> = Result<T, Failure>;

/// What is wrong with a specification. Linking goes on, so that all of it is reported at once.
#[derive(Default)]
struct Mistakes(Vec<Diagnostic>);

/// The model, or what is wrong with the program or the specification. None, if the session has
/// learnt something that the linking should have known.
pub(super) fn link(
    session: &mut Session,
    goal: Goal,
) -> Result<Option<Extracted>, Vec<Diagnostic>> {
    let mut linker = Linker::for_program(session, Mode::Final);
    let mut mistakes = Mistakes::default();
    let extracted = run_passes(&mut linker, goal, &mut mistakes);
    if session.learn(&linker.builder.facts)
        || linker.builder.image.is_stale
        || matches!(extracted, Err(Failure::Outdated))
    {
        return Ok(None);
    }
    let mut extracted = extracted.map_err(|failure| vec![failure.into_error()])?;
    attributes::describe(&mut extracted.model);
    validate(&extracted.model, &linker.procedures).map_err(|error| vec![error])?;
    if mistakes.0.is_empty() { Ok(Some(extracted)) } else { Err(mistakes.0) }
}

fn run_passes(linker: &mut Linker, goal: Goal, mistakes: &mut Mistakes) -> Found<Extracted> {
    let Goal { specification, protocol, apart } = goal;
    let mut instrumentation = Instrumentation::default();
    let Linker { builder, procedures, .. } = linker;
    match protocol {
        Some(protocol) => {
            instrumentation.monitor = Some(Monitor::new(builder, procedures, protocol)?)
        }
        None => instrumentation.predicates = Predicates::new(builder, specification, mistakes),
    }
    linker.link_program(&mut instrumentation)?;

    let Linker { builder, procedures, .. } = linker;
    instrumentation.predicates.check_points(builder, mistakes)?;
    let bound = bindings::resolve(builder, procedures, specification, mistakes);
    races::accept(builder, &specification.accepted_races, mistakes);
    // The conditions at locations that are never reached may have added constants.
    linker.settle(&mut instrumentation)?;

    let Linker { builder, procedures, tables, ir, .. } = linker;
    let monitor = instrumentation.monitor.as_mut();
    let suspects = monitor.map(|monitor| monitor.complete(builder)).unwrap_or_default();
    tables.complete_copies(builder, instrumentation.monitor.as_ref());
    tables.complete_literals(builder)?;
    procedures.set_apart(&mut builder.model, apart);
    Ok(Extracted { model: builder.seal(), ir: ir.take().unwrap_or_default(), bound, suspects })
}

/// Bytecode that the virtual machine would not verify shows here.
fn validate(model: &Model, procedures: &Procedures) -> Result<(), Diagnostic> {
    bir::validate(model).map_err(|(part, fault)| {
        let (source, fault) = match part {
            Part::Procedure(id) | Part::Command(id, _) => {
                (procedures.source_of(id), format!("in `{}`, {fault}", model[id].name))
            }
            _ => (None, fault),
        };
        match source.filter(|method| method.class.origin == Origin::User) {
            Some(method) => damaged(&method.class.location, &fault),
            None => {
                Diagnostic::new(Code::Damaged, format!("the classes do not fit together: {fault}"))
                    .help("compile them all again")
            }
        }
    })
}

impl Session {
    /// Takes in a linker's facts. Whether it, or the boot, has relied on one of them being false.
    fn learn(&mut self, facts: &Facts) -> bool {
        let lasting = facts.known.iter().filter(|fact| *fact != FOLLOWS_STREAMS);
        self.facts.known.extend(lasting.cloned());
        let refuted_boot = self.boot.take_if(|boot| !boot.borrow_mut().agrees_with(&self.facts));
        facts.is_refuted || refuted_boot.is_some()
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Error(Box::new(error))
    }
}

impl Failure {
    fn into_error(self) -> Diagnostic {
        match self {
            Self::Error(error) => *error,
            Self::Gap(Gap::Missing, what) => not_found(&what),
            Self::Gap(_, what) => {
                Diagnostic::internal(format!("the models of Java's library lack {what}"))
            }
            Self::Outdated => Diagnostic::internal("the JDK's initialisers were run out of turn"),
        }
    }
}

fn not_found(what: &str) -> Diagnostic {
    Diagnostic::new(Code::MissingClass, format!("{what} cannot be found"))
        .help("name its jar or folder with `--classpath`")
}

impl Mistakes {
    /// `span` is the part of the specification that was being resolved.
    fn note<T>(&mut self, found: Found<T>, span: Span) -> Option<T> {
        let error = |failure| match failure {
            Failure::Gap(_, what) => not_found(&what).at(span, "needed here"),
            other => other.into_error(),
        };
        found.map_err(|failure| self.0.push(error(failure))).ok()
    }
}
