//! Builds a typestate into the model: each object keeps its state, and each event steps it.
//!
//! Each line that can go wrong has a property of its own, so that one search finds them all.

mod steps;

use indexmap::IndexMap;

use super::bodies::Body;
use super::protocol::{Hook, Made, Protocol, opens_resource};
use super::{Found, Linker};
use crate::base::diagnostic::list;
use crate::program::bir::{Command, Gap, Op, Operand, ProcId, Scalar, Test, TypeId};
use crate::program::java::class::Origin;
use crate::program::java::descriptor::dotted;
use crate::program::java::lift::Emitter;
use crate::program::java::symbols::Symbols;
use crate::program::typestate::{Fault, Suspect};
use crate::property::Typestate;

const MISUSE: &str = "basl/model/Misuse";

/// What is done to an object's state.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Event(usize, Caller),
    /// Gives it the first state, unless it has one. Its line is negated until it is made or used.
    Adopt,
    /// The same, and charges it to a line.
    Owe,
}

/// Whose code a call is in. The library's counts only on objects that the program has made or used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Caller {
    User,
    Jdk,
    /// A model does not make the same calls on its own objects as the JDK does.
    Model,
}

#[derive(Default)]
pub(super) struct Monitor {
    /// What each of the typestate's properties stands for, by its name.
    pub suspects: IndexMap<String, Suspect>,
    sites: IndexMap<(String, Step), ProcId>,
    /// These are written last, when all types are known.
    steps: IndexMap<Step, ProcId>,
    audit: Option<ProcId>,
    /// The properties of the lines to which objects are charged, each with its message. They count from one.
    debtors: IndexMap<String, Operand>,
    /// Their names stand for the states.
    states: Vec<Operand>,
}

impl<'a> Linker<'a> {
    fn typestate(&self) -> &'a Typestate {
        &self.protocol.expect("there is a hook").typestate
    }

    pub(super) fn begin_monitor(&mut self, Protocol { typestate, .. }: &Protocol) -> Found {
        // It never fails, so it holds just where the search is complete.
        self.model.properties.push(typestate.name.text.clone());
        self.monitor.states =
            typestate.states.iter().map(|state| self.text_of(state)).collect::<Found<_>>()?;
        self.model_procedure(MISUSE, "of").map(drop)
    }

    fn property(&mut self, suspect: Suspect) -> String {
        let (typestate, Suspect { file, line, fault }) = (self.typestate(), &suspect);
        let what = match fault {
            Fault::Event(event) => format!("{} at {file}:{line}", typestate.events[*event]),
            Fault::Leak => format!("leak at {file}:{line}"),
            Fault::Library | Fault::Opaque(_) => "library".to_owned(),
        };
        let name = format!("{}: {what}", typestate.name.text);
        if self.monitor.suspects.insert(name.clone(), suspect).is_none() {
            self.model.properties.push(name.clone());
        }
        name
    }

    fn step(&mut self, step: Step) -> ProcId {
        self.monitor.steps.get(&step).copied().unwrap_or_else(|| {
            let id = self.declare("typestate.step");
            *self.monitor.steps.entry(step).or_insert(id)
        })
    }

    pub(super) fn audit(&mut self) -> ProcId {
        let id = self.monitor.audit.unwrap_or_else(|| self.declare("typestate.audit"));
        *self.monitor.audit.insert(id)
    }

    /// The number of a line to which objects are charged, or zero.
    fn debtor(&mut self, (file, line): (&str, u32), deed: &str) -> Found<i32> {
        let typestate = self.typestate();
        if !typestate.seeks_leaks() {
            return Ok(0);
        }
        let name = self.property(Suspect { file: file.to_owned(), line, fault: Fault::Leak });
        let states = list(
            typestate.accepting.iter().map(|&state| &typestate.states[usize::from(state)]),
            "or",
        );
        let message = self.text_of(&format!("{deed} is not {states} when the program ends"))?;
        let entry = self.monitor.debtors.entry(name);
        let number = entry.index() as i32 + 1;
        entry.or_insert(message);
        Ok(number)
    }

    fn deed(&self, command: &Command, made: Made) -> String {
        match self.symbols.invoked(&command.op).map(|(_, callee)| dotted(&callee.class)) {
            None => "the lambda that is made here".to_owned(),
            Some(_) if made == Made::Result => "the object that is got here".to_owned(),
            Some(class) => {
                let simple = class.rsplit(['.', '$']).find(|part| part.parse::<u32>().is_err());
                format!("the {} that is made here", simple.unwrap_or(&class))
            }
        }
    }

    /// Comes before the call itself.
    pub(super) fn before_call(&mut self, body: &mut Body, command: &Command, hook: Hook) -> Found {
        let class = body.context.class.clone().expect("a hook is in a method");
        let place = (class.source.as_deref().unwrap_or_default(), command.line);
        if hook.makes == Some(Made::Receiver) {
            let receiver = self.operand(command.operands[0])?;
            let debtor = self.debtor(place, &self.deed(command, Made::Receiver))?;
            body.effect(Op::Call(self.step(Step::Adopt)), &[receiver, Operand::Int(-debtor)]);
        }
        if let Some(event) = hook.event {
            let site = self.event_site(body, command, event, hook.receiver)?;
            body.effect(Op::Call(site), &[self.operand(command.operands[0])?]);
        }
        Ok(())
    }

    /// The procedure that makes an event of a call happen, on a receiver of this type.
    fn event_site(
        &mut self,
        body: &Body,
        command: &Command,
        event: usize,
        ty: TypeId,
    ) -> Found<ProcId> {
        let class = body.context.class.clone().expect("a hook is in a method");
        let place = (class.source.as_deref().unwrap_or_default(), command.line);
        let (caller, fault, (file, line)) = match class.origin {
            Origin::User => (Caller::User, Fault::Event(event), place),
            Origin::Jdk => (Caller::Jdk, Fault::Library, ("", 0)),
            Origin::Model => (Caller::Model, Fault::Library, ("", 0)),
        };
        let has_librarys =
            self.followed().iter().any(|&followed| !self.is_users(followed)) && !self.is_users(ty);
        let debtor = match caller == Caller::User
            && has_librarys
            && self.typestate().accepts(Typestate::START)
        {
            true => self.debtor(place, "an object that is first used here")?,
            false => 0,
        };
        let property = self.property(Suspect { file: file.to_owned(), line, fault });
        self.site(property, event, caller, Operand::Int(debtor))
    }

    /// The event, if any, that the result of a call chooses.
    fn after_return(&mut self, body: &mut Body, command: &Command, hook: Hook) -> Found {
        let [if_false, if_true] = hook.outcomes.map(|outcome| {
            outcome.map(|event| self.event_site(body, command, event, hook.receiver)).transpose()
        });
        let (sites, receiver) = ([if_false?, if_true?], self.operand(command.operands[0])?);
        if let [Some(site), _] = sites
            && sites[0] == sites[1]
        {
            body.effect(Op::Call(site), &[receiver]);
            return Ok(());
        }
        let result = command.to.expect("a call's result is always assigned");
        let mut none = Symbols::default();
        let mut out = Emitter::new(&mut none, "(Z)V", false);
        let parameters = out.parameters();
        for (site, other) in sites.into_iter().zip([Test::Ne, Test::Eq]) {
            out.unless(parameters[1], other, Operand::Int(0), |out| {
                site.into_iter().for_each(|site| out.effect(Op::Call(site), &parameters[..1]));
            });
        }
        out.effect(Op::Return, &[]);
        let id = self.declare("typestate.outcome");
        self.model[id].code = out.code;
        body.effect(Op::Call(id), &[receiver, result.into()]);
        Ok(())
    }

    pub(super) fn after_call(&mut self, body: &mut Body, command: &Command, hook: Hook) -> Found {
        if hook.outcomes != [None; 2] {
            self.after_return(body, command, hook)?;
        }
        let Some(made) = hook.makes else { return Ok(()) };
        let is_resource =
            self.symbols.invoked(&command.op).is_some_and(|(_, called)| opens_resource(called));
        if is_resource && self.typestate().seeks_leaks() && self.follows_closeables() {
            let doubt = "a resource may be a file; close its stream with try-with-resources";
            body.effect(Op::Gap(Gap::UnderApproximation, doubt.into()), &[]);
        }
        let object = match made {
            Made::Receiver => command.operands.first().copied(),
            Made::Result => command.to.map(Operand::from),
        };
        let file =
            body.context.class.as_ref().and_then(|class| class.source.clone()).unwrap_or_default();
        let debtor = Operand::Int(self.debtor((&file, command.line), &self.deed(command, made))?);
        if let Some(object) = object {
            body.effect(Op::Call(self.step(Step::Owe)), &[self.operand(object)?, debtor]);
        }
        Ok(())
    }

    /// A step is atomic, so the failure that it finds comes after it.
    fn site(
        &mut self,
        property: String,
        event: usize,
        caller: Caller,
        debtor: Operand,
    ) -> Found<ProcId> {
        let key = (property, Step::Event(event, caller));
        if let Some(&known) = self.monitor.sites.get(&key) {
            return Ok(known);
        }
        let method = &self.typestate().events[event].method.text;
        let (id, name) = (self.declare(&format!("typestate.{method}")), self.text_of(method)?);
        let (step, misuse, mut none) =
            (self.step(key.1), self.model_procedure(MISUSE, "of")?, Symbols::default());
        let mut out = Emitter::new(&mut none, "()V", false);
        let object = out.parameters()[0];
        let refuser = out.value(Op::Call(step), &[object, debtor], Scalar::Ref);
        out.unless(refuser, Test::Eq, Operand::Null, |out| {
            let shown = out.value(Op::Call(misuse), &[name, object, refuser], Scalar::Ref);
            out.effect(Op::Fail(key.0.as_str().into()), &[shown]);
        });
        out.effect(Op::Return, &[]);
        self.model[id].code = out.code;
        Ok(*self.monitor.sites.entry(key).or_insert(id))
    }
}
