//! Resolves IR into a BIR model, taking in only what rapid type analysis can reach from `main`.
//!
//! What cannot be resolved becomes a command that says so, and matters only if it is run.

mod bodies;
mod constants;
mod initialisers;
mod lookup;
mod members;
mod monitor;
mod outline;
mod primitives;
mod procedures;
mod protocol;
mod types;
mod watch;

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::class::{Class, Name, Origin, damaged};
use super::descriptor::STRING;
use super::lift::{Emitter, Facts};
use super::loader::Loader;
use super::patches::Declared;
use super::symbols::{Invoke, Member, Symbols};
use super::{Extracted, Request};
use crate::bir::{
    self, Builtin, Command, ConstId, FieldId, Gap, GlobalId, MethodId, Model, Op, Operand, Part,
    ProcId, TypeId,
};
use crate::diagnostic::{Code, Diagnostic};
use crate::property::Specification;
pub(super) use outline::outline;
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
}

/// What an abstraction of a field must extend, if it can have one.
pub(super) fn subject_of_field(
    loader: &mut Loader,
    class: &str,
    name: &str,
) -> Option<&'static str> {
    let (goal, main) =
        (Goal { specification: &Default::default(), protocol: None, apart: &[] }, class.into());
    Linker::new(loader, &main, goal, Facts::default()).subject_of_field(class, name)
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Error(Box::new(error))
    }
}

type Found<T = ()> = Result<T, Failure>;

pub(super) struct Linked {
    pub extracted: Extracted,
    /// Whether `Thread.interrupt` can be reached.
    pub interrupts: bool,
    /// Where the specification does not fit the program.
    pub errors: Vec<Diagnostic>,
}

struct Linker<'a> {
    loader: &'a mut Loader,
    specification: &'a Specification,
    watch: watch::Watch,
    protocol: Option<&'a Protocol>,
    monitor: monitor::Monitor,
    /// The full names of the methods that get a copy for each call.
    apart: &'a [String],
    facts: Facts,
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
    read_fields: FxHashSet<FieldId>,
    procedures: FxHashMap<(Name, usize), ProcId>,
    /// The class that each procedure's code came from.
    origins: FxHashMap<ProcId, Rc<Class>>,
    pending: Vec<(ProcId, Declared)>,
    selectors: FxHashMap<Member, MethodId>,
    /// The method that each selector resolves to.
    resolved: FxHashMap<MethodId, Declared>,
    pending_cases: Vec<(MethodId, TypeId)>,
    initialisers: FxHashMap<Name, Option<ProcId>>,
    /// The static initialisers that are run before anything else, since nothing can tell.
    early: Vec<ProcId>,
    texts: IndexMap<Vec<u16>, ConstId>,
    /// By descriptor: each `Class`, and the one object of a lambda or one empty array.
    mirrors: IndexMap<Name, ConstId>,
    samples: FxHashMap<TypeId, ConstId>,
    late: primitives::Late,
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

impl<'a> Linker<'a> {
    fn new(loader: &'a mut Loader, main: &Name, goal: Goal<'a>, facts: Facts) -> Self {
        let Goal { specification, protocol, apart } = goal;
        Self {
            loader,
            specification,
            protocol,
            monitor: monitor::Monitor::default(),
            apart,
            watch: watch::Watch::default(),
            facts,
            main: main.clone(),
            symbols: Symbols::default(),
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
            read_fields: FxHashSet::default(),
            procedures: FxHashMap::default(),
            origins: FxHashMap::default(),
            pending: Vec::new(),
            selectors: FxHashMap::default(),
            resolved: FxHashMap::default(),
            pending_cases: Vec::new(),
            initialisers: FxHashMap::default(),
            early: Vec::new(),
            texts: IndexMap::new(),
            mirrors: IndexMap::new(),
            samples: FxHashMap::default(),
            late: primitives::Late::default(),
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
            Self::Gap(_, what) => {
                Diagnostic::internal(format!("the models of Java's library lack {what}"))
            }
        }
    }
}

pub(super) fn link(
    loader: &mut Loader,
    main: &Name,
    (request, goal): (&Request, Goal),
    mut facts: Facts,
) -> Result<Linked, Diagnostic> {
    facts.has_typestate = goal.protocol.is_some();
    facts.seeks_leaks = goal.protocol.is_some_and(|own| own.typestate.seeks_leaks());
    let mut linker = Linker::new(loader, main, goal, facts);
    linker.ir = request.wants_ir.then(String::new);
    linker.run(request).map_err(Failure::into_error)?;
    linker.validate()?;
    let thread = linker.loader.find(THREAD)?;
    let interrupt = thread.and_then(|own| own.method("interrupt", "()V"));
    let interrupts =
        interrupt.is_some_and(|at| linker.procedures.contains_key(&(THREAD.into(), at)));
    Ok(Linked {
        extracted: Extracted {
            model: linker.model,
            ir: linker.ir.unwrap_or_default(),
            bound: linker.watch.bound,
            suspects: linker.monitor.suspects.into_iter().collect(),
        },
        interrupts,
        errors: linker.watch.errors,
    })
}

impl Linker<'_> {
    fn name(&mut self, sort: Sort, name: &str) -> String {
        unique(&mut self.names[sort as usize], name)
    }

    fn run(&mut self, request: &Request) -> Found {
        self.model.start = self.declare("start");
        if let Some(protocol) = self.protocol {
            let standard = self.ty("java/io/PrintStream")?;
            self.facts.follows_streams = self.is_followed(standard);
            self.begin_monitor(protocol)?;
        } else {
            self.begin_watch();
        }
        let mut out = Emitter::new(&mut self.symbols, "()V", true);
        let all =
            out.allocate("[Ljava/lang/String;", &[Operand::Int(request.arguments.len() as i32)]);
        for (argument, at) in request.arguments.iter().zip(0..) {
            // An argument is not the same object as an equal literal.
            let (text, copy) = (out.symbols.text(argument), out.allocate(STRING, &[]));
            out.invoke(
                Invoke::Special,
                Member::new(STRING, "<init>", "(Ljava/lang/String;)V"),
                &[copy, text],
            );
            out.effect(Builtin::Store, &[all, Operand::Int(at), copy]);
        }
        out.invoke(Invoke::Static, Member::new(THREAD, "launch", "([Ljava/lang/String;)V"), &[all]);
        out.effect(Op::Return, &[]);
        let code = out.code;
        self.define(self.model.start, code)?;
        loop {
            while !self.pending.is_empty() || !self.pending_cases.is_empty() {
                if request.deadline.has_passed() {
                    let error = Diagnostic::new(
                        Code::TimedOut,
                        "the time ran out while the model was extracted",
                    );
                    return Err(error.help("raise `--timeout`").into());
                }
                self.link_next()?;
            }
            // What depends on the whole program can add to it.
            let size =
                |model: &Model| (model.constants.len(), model.procedures.len(), model.types.len());
            let before = size(&self.model);
            self.fill_mirrors()?;
            self.complete_primitives()?;
            if size(&self.model) == before && self.pending_cases.is_empty() {
                break;
            }
        }
        self.end_watch()?;
        if self.protocol.is_some() {
            self.complete_monitor()?;
        }
        self.complete_copies();
        let start = &mut self.model.procedures[0].code.commands;
        start.splice(..0, self.early.iter().map(|&own| Command::new(None, Op::Call(own), &[])));
        self.model.methods.iter_mut().for_each(|method| method.cases.sort_unstable());
        Ok(())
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
