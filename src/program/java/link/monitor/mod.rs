//! Builds a typestate into the model as a monitor: each object keeps its state, and each event steps it.
//!
//! Each line that can go wrong has a property of its own, so that one search finds them all.

mod steps;

use indexmap::IndexMap;

use super::protocol::{Events, Hook, Made, Protocol, opens_resource};
use super::{Found, Hierarchy, ModelBuilder, Procedures};
use crate::base::diagnostic::list;
use crate::program::bir::{Command, Gap, Model, Op, Operand, ProcId, Scalar, Test, TypeId};
use crate::program::java::descriptor::dotted;
use crate::program::java::{Class, Origin};
use crate::program::typestate::{Fault, Suspect};
use crate::property::Typestate;

/// The fact that the typestate is about the standard streams. It holds for one linking only.
pub(super) const FOLLOWS_STREAMS: &str = "followsStreams";

/// What is done to an object's state.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    /// With whose code the call is in. The library's counts only on objects that the program has made
    /// or used, and a model does not make the same calls on its own objects as the JDK does.
    Event(usize, Origin),
    /// Gives it the first state, unless it has one. It keeps its line negated, and so is not yet
    /// charged to it, until its constructor returns or the program uses it.
    Adopt,
    /// The same, and charges it to a line.
    Owe,
}

pub(super) struct Monitor<'p> {
    typestate: &'p Typestate,
    pub events: Events<'p>,
    /// The names of the states, as strings, stand for them.
    states: Vec<Operand>,
    /// Makes the object that a failure shows.
    misuse: ProcId,
    /// What each of the typestate's properties stands for, by its name.
    suspects: IndexMap<String, Suspect>,
    sites: IndexMap<(String, Step), ProcId>,
    /// These are written last, when all types are known.
    steps: IndexMap<Step, ProcId>,
    audit: Option<ProcId>,
    /// The properties of the lines to which objects are charged, each with its message. They count from one.
    debtors: IndexMap<String, Operand>,
}

/// Takes the commands that a call becomes.
type Out<'o> = &'o mut smallvec::SmallVec<[Command; 2]>;

/// The command that a hook is about.
#[derive(Clone, Copy)]
pub(super) struct HookedCall<'c> {
    pub class: &'c Class,
    pub command: &'c Command,
    pub hook: Hook,
}

impl HookedCall<'_> {
    fn suspect(&self, fault: Fault) -> Suspect {
        let file = self.class.source.clone().unwrap_or_default();
        Suspect { file, line: self.command.line, fault }
    }
}

fn call(procedure: ProcId, operands: &[Operand]) -> [Command; 1] {
    [Command::new(None, Op::Call(procedure), operands)]
}

impl<'p> Monitor<'p> {
    pub fn new(
        builder: &mut ModelBuilder,
        procedures: &mut Procedures,
        protocol: &'p Protocol,
    ) -> Found<Self> {
        let (typestate, stream) =
            (&protocol.typestate, builder.hierarchy.ty("java/io/PrintStream")?);
        let events = Events::new(&mut builder.hierarchy, protocol);
        builder.facts.set(FOLLOWS_STREAMS, events.is_followed(&builder.hierarchy, stream));
        // It never fails, so it holds just where the search is complete.
        builder.model.properties.push(typestate.name.text.clone());
        let states =
            typestate.states.iter().map(|state| builder.text(state)).collect::<Found<_>>()?;
        let misuse = procedures.of_model(builder, "basl/model/Misuse", "of")?;
        let (suspects, sites, steps, audit, debtors) = Default::default();
        Ok(Self { typestate, events, states, misuse, suspects, sites, steps, audit, debtors })
    }

    /// The procedure that checks for leaks when the program ends.
    pub fn audit(&mut self, builder: &mut ModelBuilder) -> ProcId {
        *self.audit.get_or_insert_with(|| builder.declare("typestate.audit"))
    }

    /// Whether a copy of such an object would be charged to a line that does not count it.
    pub fn is_charged(&self, hierarchy: &Hierarchy, ty: TypeId) -> bool {
        self.typestate.seeks_leaks() && self.events.is_followed(hierarchy, ty)
    }

    pub fn before(&mut self, builder: &mut ModelBuilder, hooked: HookedCall, out: Out) -> Found {
        let HookedCall { command, hook, .. } = hooked;
        if hook.makes == Some(Made::Receiver) {
            let (receiver, debtor) =
                (builder.operand(command.operands[0])?, self.maker(builder, hooked)?);
            out.extend(call(self.step(builder, Step::Adopt), &[receiver, Operand::Int(-debtor)]));
        }
        if let Some(event) = hook.event {
            let site = self.site(builder, hooked, event)?;
            out.extend(call(site, &[builder.operand(command.operands[0])?]));
        }
        Ok(())
    }

    pub fn after(&mut self, builder: &mut ModelBuilder, hooked: HookedCall, out: Out) -> Found {
        let HookedCall { command, hook, .. } = hooked;
        if hook.outcomes != [None; 2] {
            out.extend(self.outcome(builder, hooked)?);
        }
        let Some(made) = hook.makes else { return Ok(()) };
        let callee = builder.loader.symbols.callee(&command.op);
        if callee.is_some_and(|called| opens_resource(&called))
            && self.typestate.seeks_leaks()
            && self.events.follows_closeables(&builder.hierarchy)
        {
            let reason = "a resource may be a file; close its stream with try-with-resources";
            out.extend([Command::new(None, Op::Gap(Gap::UnderApproximation, reason.into()), &[])]);
        }
        let object = match made {
            Made::Receiver => command.operands.first().copied(),
            Made::Result => command.to.map(Operand::from),
        };
        let debtor = Operand::Int(self.maker(builder, hooked)?);
        if let Some(object) = object {
            out.extend(call(self.step(builder, Step::Owe), &[builder.operand(object)?, debtor]));
        }
        Ok(())
    }

    /// Makes the event happen, if any, that the result of a call chooses.
    fn outcome(&mut self, builder: &mut ModelBuilder, hooked: HookedCall) -> Found<[Command; 1]> {
        let site = |outcome: Option<usize>| {
            outcome.map(|event| self.site(builder, hooked, event)).transpose()
        };
        let [if_false, if_true] = hooked.hook.outcomes.map(site);
        let (sites, receiver) =
            ([if_false?, if_true?], builder.operand(hooked.command.operands[0])?);
        if let Some(site) = sites[0].filter(|_| sites[0] == sites[1]) {
            return Ok(call(site, &[receiver]));
        }
        let mut out = builder.loader.emitter("(Z)V", false);
        let parameters = out.parameters();
        for (site, other) in sites.into_iter().zip([Test::Ne, Test::Eq]) {
            out.unless(parameters[1], other, Operand::Int(0), |out| {
                site.into_iter().for_each(|site| out.effect(Op::Call(site), &parameters[..1]));
            });
        }
        out.effect(Op::Return, &[]);
        let id = builder.declare("typestate.outcome");
        builder.model[id].code = out.finish();
        let result = hooked.command.to.expect("a call's result is always assigned");
        Ok(call(id, &[receiver, result.into()]))
    }

    /// The procedure that makes an event of a call happen. A step is atomic, so the failure that it
    /// finds comes after it.
    fn site(
        &mut self,
        builder: &mut ModelBuilder,
        hooked: HookedCall,
        event: usize,
    ) -> Found<ProcId> {
        let (origin, hierarchy) = (hooked.class.origin, &builder.hierarchy);
        let may_adopt = origin == Origin::User
            && self.events.follows_library(hierarchy)
            && !hierarchy.is_users(hooked.hook.receiver)
            && self.typestate.accepts(Typestate::START);
        let object = "an object that is first used here";
        let debtor = if may_adopt { self.debtor(builder, hooked, object)? } else { 0 };
        let suspect = match origin {
            Origin::User => hooked.suspect(Fault::Event(event)),
            _ => Suspect { file: String::new(), line: 0, fault: Fault::Library },
        };
        let (property, step) =
            (self.property(&mut builder.model, suspect), Step::Event(event, origin));
        if let Some(&known) = self.sites.get(&(property.clone(), step)) {
            return Ok(known);
        }
        let method = &self.typestate.events[event].method.text;
        let (id, name) = (builder.declare(&format!("typestate.{method}")), builder.text(method)?);
        let mut out = builder.loader.emitter("()V", false);
        let object = out.parameters()[0];
        let take_step = Op::Call(self.step(builder, step));
        let refusing_state = out.value(take_step, &[object, Operand::Int(debtor)], Scalar::Ref);
        out.unless(refusing_state, Test::Eq, Operand::Null, |out| {
            let shown =
                out.value(Op::Call(self.misuse), &[name, object, refusing_state], Scalar::Ref);
            out.effect(Op::Fail(property.as_str().into()), &[shown]);
        });
        out.effect(Op::Return, &[]);
        builder.model[id].code = out.finish();
        self.sites.insert((property, step), id);
        Ok(id)
    }

    fn step(&mut self, builder: &mut ModelBuilder, step: Step) -> ProcId {
        *self.steps.entry(step).or_insert_with(|| builder.declare("typestate.step"))
    }

    fn property(&mut self, model: &mut Model, suspect: Suspect) -> String {
        let Suspect { file, line, fault } = &suspect;
        let what = match fault {
            Fault::Event(event) => format!("{} at {file}:{line}", self.typestate.events[*event]),
            Fault::Leak => format!("leak at {file}:{line}"),
            Fault::Library | Fault::Opaque(_) => "library".to_owned(),
        };
        let name = format!("{}: {what}", self.typestate.name.text);
        if self.suspects.insert(name.clone(), suspect).is_none() {
            model.properties.push(name.clone());
        }
        name
    }

    /// The number of the line to which a call's new object is charged, or zero.
    fn maker(&mut self, builder: &mut ModelBuilder, hooked: HookedCall) -> Found<i32> {
        let callee = builder.loader.symbols.callee(&hooked.command.op);
        let object = match callee.map(|callee| dotted(&callee.class)) {
            None => "the lambda that is made here".to_owned(),
            Some(_) if hooked.hook.makes == Some(Made::Result) => {
                "the object that is got here".to_owned()
            }
            Some(class) => {
                let simple = class.rsplit(['.', '$']).find(|part| part.parse::<u32>().is_err());
                format!("the {} that is made here", simple.unwrap_or(&class))
            }
        };
        self.debtor(builder, hooked, &object)
    }

    /// The same, given the words for the object.
    fn debtor(&mut self, builder: &mut ModelBuilder, hooked: HookedCall, what: &str) -> Found<i32> {
        let typestate = self.typestate;
        if !typestate.seeks_leaks() {
            return Ok(0);
        }
        let property = self.property(&mut builder.model, hooked.suspect(Fault::Leak));
        let states = typestate.accepting.iter().map(|&state| &typestate.states[usize::from(state)]);
        let message = format!("{what} is not {} when the program ends", list(states, "or"));
        let message = builder.text(&message)?;
        let entry = self.debtors.entry(property);
        let number = entry.index() as i32 + 1;
        entry.or_insert(message);
        Ok(number)
    }
}
