//! Resolves IR into a BIR model. Of the program's own code it takes in what rapid type analysis can
//! reach from `main`. Of libraries and the JDK it takes in what a run has demanded, and has an
//! `unlinked` gap for the rest.
//!
//! What cannot be resolved becomes a command that says so, and matters only if it is run.

mod attributes;
mod bodies;
mod boot;
mod calls;
mod constants;
mod growth;
mod handles;
mod initialisers;
mod locking;
mod lookup;
mod members;
mod monitor;
mod orders;
mod outline;
mod primitives;
mod procedures;
mod protocol;
mod proxies;
mod races;
mod reflection;
mod tables;
mod types;
mod watch;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::class::{Class, Name, Origin, damaged};
use super::lift::{Emitter, Facts};
use super::loader::Loader;
use super::patches::Declared;
use super::symbols::{Invoke, Member, Symbols};
use super::{Extracted, Request};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::program::bir::{
    self, Command, FieldId, Gap, GlobalId, MethodId, Model, Op, Part, ProcId, TypeId,
};
use crate::property::Specification;
pub(super) use boot::Boot;
pub(super) use growth::scout;
pub(super) use outline::outline;
use procedures::{Pending, Variant};
pub(crate) use protocol::Protocol;
use types::TypeFacts;
pub(crate) use watch::spelling;

const THREAD: &str = "java/lang/Thread";
const TRAPS: &str = "basl/model/Traps";
const ASSERTION: &str = "assertion";

/// Why something was not linked.
#[derive(Clone)]
enum Failure {
    /// The model says so, with a phrase that names what is lacking.
    Gap(Gap, String),
    Error(Box<Diagnostic>),
    /// The boot has begun again, so the linking must too.
    Outdated,
}

/// What an abstraction of a field must extend, if it can have one.
pub(super) fn subject_of_field(session: &Session, class: &str, name: &str) -> Option<&'static str> {
    Linker::new(session, Goal::plain(), Mode::Outline).subject_of_field(class, name)
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Error(Box::new(error))
    }
}

type Found<T = ()> = Result<T, Failure>;

/// What a model says where it has an `unlinked` gap.
pub(super) type Demands = IndexSet<String, FxBuildHasher>;

/// What the linkers of one program are given.
#[derive(Clone)]
pub(super) struct Session {
    pub loader: Rc<Loader>,
    /// Whichever linker is at work has taken them.
    pub symbols: Rc<RefCell<Symbols>>,
    pub main: Name,
    pub request: Rc<Request>,
    pub facts: Facts,
    pub demands: Demands,
    pub boot: Option<Rc<RefCell<Boot>>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// Only names are resolved.
    Outline,
    /// The model runs while it grows, so each type has all its fields from the beginning.
    Growing,
    Final,
}

struct Linker<'a> {
    mode: Mode,
    loader: Rc<Loader>,
    shelf: Rc<RefCell<Symbols>>,
    has_symbols: bool,
    boot: Option<Rc<RefCell<Boot>>>,
    request: Rc<Request>,
    specification: &'a Specification,
    watch: watch::Watch,
    protocol: Option<&'a Protocol>,
    monitor: monitor::Monitor,
    /// The full names of the methods that get a copy for each call.
    apart: &'a [String],
    facts: Facts,
    /// Those on which linked code depends, and whether one of them has turned out otherwise.
    asked: BTreeSet<String>,
    has_wrong_facts: bool,
    demands: Demands,
    main: Name,
    symbols: Symbols,
    model: Model,
    /// The IR of the user's methods, if it is wanted.
    ir: Option<String>,
    /// For each sort of thing, how often each name has been given.
    names: [FxHashMap<String, usize>; 5],
    types: FxHashMap<Name, Found<TypeId>>,
    type_facts: Vec<TypeFacts>,
    /// How deep the search for supertypes is.
    depth: usize,
    fields: FxHashMap<(Name, usize), FieldId>,
    globals: FxHashMap<(Name, usize), GlobalId>,
    procedures: FxHashMap<(Name, usize, Variant), ProcId>,
    /// The class that each procedure's code came from.
    origins: FxHashMap<ProcId, Rc<Class>>,
    pending: Vec<Pending>,
    /// The procedures that have only a gap, by what it demands.
    stubs: FxHashMap<String, Vec<Pending>>,
    /// How far the calls in the code that is being linked are followed.
    zeal: procedures::Zeal,
    /// The procedures that have got new code since a scout last looked.
    redefined: Vec<ProcId>,
    selectors: FxHashMap<Member, MethodId>,
    /// The method that each selector resolves to, and those that eager code dispatches.
    resolved: FxHashMap<MethodId, Declared>,
    eager_selectors: FxHashSet<MethodId>,
    pending_cases: Vec<(MethodId, TypeId)>,
    initialisers: FxHashMap<Name, Option<ProcId>>,
    /// The static initialisers that are run before anything else, since nothing can tell. None once
    /// it is too late for more.
    early: Option<Vec<ProcId>>,
    constants: constants::Constants,
    image: boot::Imports,
    tables: tables::Tables,
    /// The procedures for calls through handles, by what they are for.
    ordered_calls: IndexMap<(Member, Invoke), ProcId>,
    adapters: IndexMap<(Member, Option<i64>, bool), ProcId>,
}

/// The name itself the first time, and then with a number.
pub(super) fn unique(counts: &mut FxHashMap<String, usize>, name: &str) -> String {
    let name = name.replace('#', "$");
    match *counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
        1 => name,
        count => format!("{name}#{count}"),
    }
}

#[derive(Clone, Copy)]
enum Sort {
    Type,
    Field,
    Global,
    Method,
    Procedure,
}

/// What is built into a model.
#[derive(Clone, Copy)]
pub(crate) struct Goal<'a> {
    pub specification: &'a Specification,
    pub protocol: Option<&'a Protocol>,
    /// The full names of the methods that get a copy for each call.
    pub apart: &'a [String],
}

impl Goal<'static> {
    fn plain() -> Self {
        thread_local!(static NOTHING: &'static Specification = Box::leak(Box::default()));
        Self { specification: NOTHING.with(|nothing| *nothing), protocol: None, apart: &[] }
    }
}

impl<'a> Linker<'a> {
    fn new(session: &Session, goal: Goal<'a>, mode: Mode) -> Self {
        let Goal { specification, protocol, apart } = goal;
        let Session { loader, symbols, main, request, facts, demands, boot } = session.clone();
        Self {
            mode,
            loader,
            symbols: symbols.take(),
            has_symbols: true,
            shelf: symbols,
            boot: boot.filter(|_| mode != Mode::Outline),
            request,
            specification,
            protocol,
            monitor: monitor::Monitor::default(),
            apart,
            watch: watch::Watch::default(),
            facts,
            asked: BTreeSet::new(),
            has_wrong_facts: false,
            demands,
            main,
            model: Model {
                properties: vec![ASSERTION.to_owned(), "exception".to_owned()],
                ..Model::default()
            },
            ir: None,
            names: Default::default(),
            types: FxHashMap::default(),
            type_facts: Vec::new(),
            depth: 0,
            fields: FxHashMap::default(),
            globals: FxHashMap::default(),
            procedures: FxHashMap::default(),
            origins: FxHashMap::default(),
            pending: Vec::new(),
            stubs: FxHashMap::default(),
            zeal: procedures::Zeal::Models,
            redefined: Vec::new(),
            selectors: FxHashMap::default(),
            resolved: FxHashMap::default(),
            eager_selectors: FxHashSet::default(),
            pending_cases: Vec::new(),
            initialisers: FxHashMap::default(),
            early: Some(Vec::new()),
            constants: constants::Constants::default(),
            image: boot::Imports::default(),
            tables: tables::Tables::default(),
            ordered_calls: IndexMap::new(),
            adapters: IndexMap::new(),
        }
    }

    /// Puts the symbols on the shelf for another linker, or takes them back.
    fn trade_symbols(&mut self) {
        std::mem::swap(&mut self.symbols, &mut self.shelf.borrow_mut());
        self.has_symbols = !self.has_symbols;
    }
}

impl Drop for Linker<'_> {
    fn drop(&mut self) {
        if self.has_symbols {
            self.trade_symbols();
        }
    }
}

impl Failure {
    fn into_error(self) -> Diagnostic {
        match self {
            Self::Error(error) => *error,
            Self::Gap(Gap::Missing, what) => {
                Diagnostic::new(Code::MissingClass, format!("{what} cannot be found"))
                    .help("name its jar or folder with `--classpath`")
            }
            Self::Outdated => Diagnostic::internal("the JDK's initialisers were run out of turn"),
            Self::Gap(_, what) => {
                Diagnostic::internal(format!("the models of Java's library lack {what}"))
            }
        }
    }
}

/// The model, or what is wrong with the specification. None, if the session has learnt something
/// that the linking should have known.
pub(super) fn link(
    session: &mut Session,
    goal: Goal,
) -> Result<Option<Extracted>, Vec<Diagnostic>> {
    let mut linker = Linker::new(session, goal, Mode::Final);
    linker.ir = session.request.wants_ir.then(String::new);
    let finished = linker.begin().and_then(|()| linker.finish());
    if linker.report_facts(session)
        || linker.image.is_stale
        || matches!(finished, Err(Failure::Outdated))
    {
        return Ok(None);
    }
    finished.map_err(|failure| vec![failure.into_error()])?;
    attributes::describe(&mut linker.model);
    linker.validate().map_err(|error| vec![error])?;
    if !linker.watch.errors.is_empty() {
        return Err(std::mem::take(&mut linker.watch.errors));
    }
    Ok(Some(Extracted {
        model: std::mem::take(&mut linker.model),
        ir: linker.ir.take().unwrap_or_default(),
        bound: std::mem::take(&mut linker.watch.bound),
        suspects: linker.monitor.suspects.drain(..).collect(),
    }))
}

impl Linker<'_> {
    fn name(&mut self, sort: Sort, name: &str) -> String {
        unique(&mut self.names[sort as usize], name)
    }

    /// Links all that the start leads to.
    fn begin(&mut self) -> Found {
        self.model.start = self.declare("start");
        if let Some(protocol) = self.protocol {
            let standard = self.ty("java/io/PrintStream")?;
            if self.is_followed(standard) {
                self.facts.known.insert("followsStreams".to_owned());
            }
            self.begin_monitor(protocol)?;
        } else {
            self.begin_watch();
        }
        let mut out = Emitter::new(&mut self.symbols, "()V", true);
        let arguments = out.strings(&self.request.arguments);
        out.invoke(
            Invoke::Static,
            Member::new(THREAD, "launch", "([Ljava/lang/String;)V"),
            &[arguments],
        );
        out.effect(Op::Return, &[]);
        let code = out.code;
        self.define(self.model.start, code)?;
        self.settle()?;
        let early = self.early.take().unwrap_or_default();
        let calls = early.into_iter().map(|id| Command::new(None, Op::Call(id), &[]));
        self.model.procedures[0].code.commands.splice(..0, calls);
        Ok(())
    }

    /// Links all that is pending.
    fn settle(&mut self) -> Found {
        while self.link_next()? || self.fill_next()? || self.complete_tables()? {
            if self.request.deadline.has_passed() {
                let error = Diagnostic::new(
                    Code::TimedOut,
                    "the time ran out while the model was extracted",
                );
                return Err(error.help("raise `--timeout`").into());
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> Found {
        self.end_watch()?;
        self.settle()?;
        if self.protocol.is_some() {
            self.complete_monitor()?;
        }
        self.complete_copies();
        self.complete_literals()?;
        self.model.methods.iter_mut().for_each(|method| method.cases.sort_unstable());
        Ok(())
    }

    /// Whether something that was linked has taken a fact for false that is now known.
    fn report_facts(&self, session: &mut Session) -> bool {
        let is_lasting = |fact: &&String| *fact != "followsStreams";
        session.facts.known.extend(self.facts.known.iter().filter(is_lasting).cloned());
        let spoils_boot = session
            .boot
            .as_ref()
            .is_some_and(|boot| !boot.borrow_mut().agrees_with(&session.facts));
        if spoils_boot {
            session.boot = None;
        }
        self.has_wrong_facts || spoils_boot
    }

    /// Bytecode that the virtual machine would not verify shows here.
    fn validate(&self) -> Result<(), Diagnostic> {
        bir::validate(&self.model).map_err(|(part, fault)| {
            let (class, fault) = match part {
                Part::Procedure(id) | Part::Command(id, _) => {
                    (self.origins.get(&id), format!("in `{}`, {fault}", self.model[id].name))
                }
                _ => (None, fault),
            };
            match class.filter(|class| class.origin == Origin::User) {
                Some(class) => damaged(&class.location, &fault),
                None => Diagnostic::new(
                    Code::Damaged,
                    format!("the classes do not fit together: {fault}"),
                )
                .help("compile them all again"),
            }
        })
    }
}
