//! The fixpoint: lowers pending methods, adds the cases of virtual calls, fills constants and
//! answers reflection, until none of these has given the others more to do.

use std::rc::Rc;

use super::initialisers::Initialisers;
use super::lower::{Context, Lowering, Wrappers};
use super::monitor::Monitor;
use super::predicates::Predicates;
use super::procedures::{Pending, source};
use super::reflection::{self, Tables};
use super::{
    Eagerness, Failure, Found, ModelBuilder, Procedures, Session, THREAD, Variant, locks, races,
};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::program::bir::{Command, MethodId, Op, Order, Procedure, TypeId};
use crate::program::java::descriptor::enclosing_method;
use crate::program::java::patches::Role;
use crate::program::java::{Invoke, Member, Origin, Request, ir};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// The model runs while it is linked.
    Growing,
    Final,
}

pub(super) struct Linker {
    request: Rc<Request>,
    pub builder: ModelBuilder,
    pub procedures: Procedures,
    pub initialisers: Initialisers,
    pub tables: Tables,
    wrappers: Wrappers,
    /// The IR of the user's methods, if it is wanted.
    pub ir: Option<String>,
}

/// What is added to the program's code. A growing model has none.
#[derive(Default)]
pub(super) struct Instrumentation<'g> {
    pub predicates: Predicates<'g>,
    pub monitor: Option<Monitor<'g>>,
}

impl Linker {
    pub fn new(session: &Session, mode: Mode) -> Self {
        Self {
            request: Rc::clone(&session.request),
            builder: ModelBuilder::new(session, mode == Mode::Growing),
            procedures: Procedures::new(session.demands.clone()),
            initialisers: Initialisers::default(),
            tables: Tables::default(),
            wrappers: Wrappers::default(),
            ir: (mode == Mode::Final && session.request.wants_ir).then(String::new),
        }
    }

    /// The first procedure of its model will start the program.
    pub fn for_program(session: &Session, mode: Mode) -> Self {
        let mut linker = Self::new(session, mode);
        linker.builder.model.start = linker.builder.declare("start");
        linker
    }

    /// Links the start, and all that it leads to.
    pub fn link_program(&mut self, instrumentation: &mut Instrumentation) -> Found {
        let (start, mut out) = (self.builder.model.start, self.builder.loader.emitter("()V", true));
        let arguments = out.strings(&self.request.arguments);
        let launch = Member::new(THREAD, "launch", "([Ljava/lang/String;)V");
        out.invoke(Invoke::Static, launch, &[arguments]);
        out.effect(Op::Return, &[]);
        self.initialisers.early = Some(Vec::new());
        let context = Context { eagerness: Eagerness::Models, ..Context::default() };
        self.lowering(instrumentation).define(start, out.finish(), &context)?;
        self.settle(instrumentation)?;
        let early = self.initialisers.early.take().unwrap_or_default();
        let calls = early.into_iter().map(|id| Command::new(None, Op::Call(id), &[]));
        self.builder.model[start].code.commands.splice(..0, calls);
        Ok(())
    }

    /// Links all that is pending.
    pub fn settle(&mut self, instrumentation: &mut Instrumentation) -> Found {
        loop {
            self.builder.declare_loaded_types();
            if let Some((method, ty)) = self.builder.dispatch.pending.pop() {
                self.link_case(method, ty, instrumentation)?;
            } else if let Some(pending) = self.procedures.pending.pop() {
                self.link_method(pending, instrumentation)?;
            } else if !self.builder.fill_next()?
                && !reflection::answer_demands(&mut self.lowering(instrumentation))?
            {
                return Ok(());
            }
            if self.request.deadline.has_passed() {
                let message = "the time ran out while the model was extracted";
                let error = Diagnostic::new(Code::TimedOut, message);
                return Err(error.help("raise `--timeout`").into());
            }
        }
    }

    fn lowering<'l, 'g>(&'l mut self, added: &'l mut Instrumentation<'g>) -> Lowering<'l, 'g> {
        let Self { request, builder, procedures, initialisers, tables, wrappers, .. } = self;
        let (predicates, monitor) = (&added.predicates, added.monitor.as_mut());
        Lowering {
            request,
            builder,
            procedures,
            initialisers,
            tables,
            wrappers,
            predicates,
            monitor,
        }
    }

    fn link_case(&mut self, method: MethodId, ty: TypeId, added: &mut Instrumentation) -> Found {
        let selector = self.builder.dispatch.selectors[method.index()].clone();
        let eagerness = if selector.is_eager { Eagerness::Models } else { Eagerness::Lazy };
        let case = match self.lowering(added).case(ty, &selector.resolved, eagerness) {
            Err(Failure::Gap(gap, what)) => {
                let name = format!("{}.{}", self.builder.model[ty].name, selector.resolved.name);
                let id = self.builder.declare(&name);
                self.builder.define_gap(id, &selector.resolved.descriptor, false, gap, &what);
                id
            }
            other => other?,
        };
        self.builder.model[method].cases.push((ty, case));
        Ok(())
    }

    fn link_method(&mut self, pending: Pending, instrumentation: &mut Instrumentation) -> Found {
        let Pending { id, method, variant, eagerness } = pending;
        let (loader, builder) = (self.builder.loader, &mut self.builder);
        let source = source(builder, &method, &variant)?;
        let mut code = loader.lift(&source, &mut builder.facts)?;
        if let Some(out) = self.ir.as_mut().filter(|_| source.class.origin == Origin::User) {
            ir::write(out, &source, &code, &loader.symbols);
        }
        let (is_static, is_replaced) =
            (method.is_static(), !Rc::ptr_eq(&source.class, &method.class));
        if !is_static && !code.locals.iter().any(|local| local.name.as_deref() == Some("this")) {
            code.locals[0].name = Some("this".to_owned());
        }
        instrumentation.predicates.mark(builder, &source, &mut code);
        let may_be_first_use =
            &*method.name != "<clinit>" && (is_static || &*method.name == "<init>") && !is_replaced;
        let before = loader.patches.find(Role::Before, &method, None, &mut builder.facts);
        let hooks = instrumentation.monitor.as_ref().map(|monitor| {
            monitor.events.hooks(&mut builder.hierarchy, &mut builder.facts, &source, &code)
        });
        let is_pure = source.annotation("Pure").is_some();
        let context = Context {
            eagerness: if is_pure { Eagerness::All } else { eagerness },
            class: Some(source.class.clone()),
            initialised: (is_static && !is_replaced).then(|| method.class.name.clone()),
            initialises: (may_be_first_use && method.class.origin != Origin::User)
                .then(|| method.class.clone()),
            has_receiver: !is_static,
            before: before.filter(|_| variant != Variant::Original),
            hooks: hooks.transpose()?.unwrap_or_default(),
            variant,
        };

        let order = source.annotation("Order").or_else(|| source.class.annotation(None, "Order"));
        self.builder.model[id] = Procedure {
            code: self.lowering(instrumentation).lower(code, &context)?,
            name: std::mem::take(&mut self.builder.model[id].name),
            file: source.class.source.clone(),
            is_folded: source.class.is_library,
            is_anonymous: source.class.source.is_some()
                && (source.class.label.is_some() || enclosing_method(&source.name).is_some()),
            is_atomic: source.annotation("Atomic").is_some(),
            is_pure,
            locking: locks::locking(&method),
            is_trusted: races::is_trusted(&method),
            order: order.and_then(|words| Order::named(words.first()?)),
            ..Procedure::default()
        };
        self.builder.redefined.push(id);
        Ok(())
    }
}
