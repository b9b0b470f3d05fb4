//! Runs the JDK's static initialisers once, while the model is linked. What they leave is its image:
//! final fields become literals, and objects become constants.
//!
//! A JVM may have initialised any of its own classes before `main`, so no run can tell. An
//! initialiser that chooses, starts a thread or has anything else to report runs with the program.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::growth::GrowingModel;
use super::hierarchy::LoadedType;
use super::{Demands, Failure, Found, Linker, Mode, Predicates, Session, THREAD};
use crate::base::diagnostic::Diagnostic;
use crate::program::bir::{Command, Gap, Handler, Kind, Op, Scalar};
use crate::program::checker::{Halt, LazyRunner};
use crate::program::java::{Class, Facts, FieldRef, Literal, Name};

pub(in crate::program::java) struct Boot {
    linker: Linker,
    runner: LazyRunner,
    /// The classes that were asked for and have been initialised, in order, and those that cannot be.
    booted: Vec<Rc<Class>>,
    refused: FxHashSet<Name>,
}

/// One boot serves every typestate, so it knows nothing of them.
fn concerns_boot(fact: &str) -> bool {
    !matches!(fact, "hasTypestate" | "seeksLeaks")
}

impl Boot {
    pub fn new(session: &Session) -> Result<Self, Diagnostic> {
        let mut session = Session { boot: None, demands: Demands::default(), ..session.clone() };
        session.facts.known.retain(|fact| concerns_boot(fact));
        session.facts.set("isBooting", true);
        let mut linker = Linker::new(&session, Mode::Growing);
        let start = linker.procedures.of_model(&mut linker.builder, THREAD, "boot");
        linker.builder.model.start = start.map_err(Failure::into_error)?;
        linker.settle(&mut Default::default()).map_err(Failure::into_error)?;
        let runner = LazyRunner::new(&linker.builder.model);
        Ok(Self { linker, runner, booted: Vec::new(), refused: FxHashSet::default() })
    }

    /// Takes note of new facts, unless an initialiser has relied on one of them being false.
    pub(super) fn agrees_with(&mut self, facts: &Facts) -> bool {
        let Facts { known, asked, .. } = &mut self.linker.builder.facts;
        let mut concerning = facts.known.iter().filter(|fact| concerns_boot(fact));
        concerning.all(|fact| !known.insert(fact.clone()) || !asked.contains(fact))
    }

    /// The classes that were asked for and have been initialised, in order.
    pub fn classes(&self) -> impl Iterator<Item = &Name> {
        self.booted.iter().map(|class| &class.name)
    }

    /// Initialises these too, as far as it can.
    pub fn initialise_all(&mut self, classes: &[String]) {
        for name in classes {
            let class = self.linker.builder.hierarchy.class(name);
            _ = class.and_then(|class| self.initialise(&class));
        }
    }

    pub(super) fn has_initialised(&self, class: &Class) -> bool {
        self.linker.initialisers.known(class).is_some_and(|id| self.runner.has_run(id))
    }

    /// Initialises a class if it can. Whether it had to begin again, which renumbers the objects.
    pub(super) fn initialise(&mut self, class: &Rc<Class>) -> Found<bool> {
        if self.has_initialised(class) || self.refused.contains(&class.name) {
            return Ok(false);
        }
        self.booted.push(class.clone());
        let (mut next, mut has_restarted) = (self.booted.len() - 1, false);
        while let Some(class) = self.booted.get(next).cloned() {
            match self.run_initialiser(&class)? {
                Ok(true) => next += 1,
                Ok(false) => _ = self.refused.insert(self.booted.remove(next).name.clone()),
                Err(_) => {
                    self.runner = LazyRunner::new(&self.linker.builder.model);
                    (next, has_restarted) = (0, true);
                }
            }
        }
        Ok(has_restarted)
    }

    /// Whether it has ended with nothing to report.
    fn run_initialiser(&mut self, class: &Rc<Class>) -> Found<Result<bool, Halt>> {
        let Linker { builder, procedures, initialisers, .. } = &mut self.linker;
        let id = builder.declare("boot");
        let once = initialisers.request(builder, procedures, &Predicates::default(), class)?;
        let (enter, code) = (Op::Call(builder.model.start), &mut builder.model[id].code);
        let caught = Op::Gap(Gap::Unsupported, "an exception".into());
        let ops = [enter].into_iter().chain(once.map(Op::Once)).chain([Op::Return, caught]);
        code.commands =
            ops.map(|op| Command { catch: Some(0), ..Command::new(None, op, &[]) }).collect();
        let (to, target) = (code.temporary(Scalar::Ref), code.commands.len() as u32 - 1);
        code.catches.push(vec![Handler { ty: None, to, target }]);
        self.linker.settle(&mut Default::default())?;
        let mut growing = GrowingModel { linker: &mut self.linker, failure: None };
        let growth = growing.take_growth();
        let caught_up = self.runner.catch_up(&growing.linker.builder.model, &growth);
        let ending = caught_up.and_then(|()| self.runner.run_alone(&mut growing, id));
        growing.failure.map_or(Ok(ending), Err)
    }

    /// The objects that have been written since this was last asked.
    pub(super) fn take_written(&mut self) -> Vec<u32> {
        self.runner.take_written()
    }

    pub(super) fn has_text(&self, units: &[u16]) -> bool {
        self.linker.builder.constants.has_text(units)
    }

    /// The bits of a static field, if the boot's code has mentioned it.
    pub(super) fn global(&self, field: &FieldRef) -> Option<u64> {
        self.linker.builder.known_global(field).map(|id| self.runner.global(id))
    }

    pub(super) fn field(&self, object: u32, field: &FieldRef) -> Option<u64> {
        self.linker.builder.known_field(field).map(|id| self.runner.field(object, id))
    }

    /// The bits of a field that an object's own class declares.
    pub(super) fn field_named(&self, object: u32, name: &str) -> Option<u64> {
        let class = self.type_of(object).class.as_ref()?;
        self.field(object, &FieldRef::all(class).find(|field| &*field.name == name)?)
    }

    pub(super) fn elements(&self, array: u32, kind: Kind) -> Vec<u64> {
        self.runner.elements(array, kind).collect()
    }

    pub(super) fn type_of(&self, object: u32) -> &LoadedType {
        &self.linker.builder.hierarchy[self.runner.type_of(object)]
    }

    /// The literal for which an object stands, if there is one.
    pub(super) fn literal(&self, object: u32) -> Option<Literal> {
        self.linker.builder.constants.literals.get(&self.runner.constant_at(object)?).cloned()
    }
}
