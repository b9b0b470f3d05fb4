//! Runs the JDK's static initialisers once, while the model is linked. What they leave is its image:
//! final fields become literals, and objects become constants.
//!
//! A JVM may have initialised any of its own classes before `main`, so no run can tell. An
//! initialiser that chooses, starts a thread or has anything else to report runs with the program.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::constants::Source;
use super::procedures::Zeal;
use super::{Failure, Found, Goal, Linker, Mode, Session, THREAD};
use crate::program::bir::{Command, Gap, GlobalId, Handler, Kind, Op, Operand, Scalar, TypeId};
use crate::program::checker::{Halt, LazyRunner};
use crate::program::java::class::{Class, Flags, Name, Origin};
use crate::program::java::descriptor::{STRING, scalar};
use crate::program::java::lift::Facts;
use crate::program::java::patches::Declared;
use crate::program::java::symbols::Literal;

pub(in crate::program::java) struct Boot {
    linker: Linker<'static>,
    scout: LazyRunner,
    /// The classes that were asked for and have been initialised, in order, and those that cannot be.
    booted: Vec<Rc<Class>>,
    refused: FxHashSet<Name>,
}

/// What a model has taken from the boot.
#[derive(Default)]
pub(super) struct Imports {
    objects: FxHashMap<u32, Operand>,
    /// The globals of the JDK, each with the value that it was given.
    globals: Vec<(GlobalId, Declared, Option<u64>)>,
    /// Those that have been given another since a scout last looked.
    pub reinitialised: Vec<GlobalId>,
    /// A later initialiser has changed an object.
    pub is_stale: bool,
}

impl Boot {
    pub fn new(session: &Session) -> Result<Self, crate::base::diagnostic::Diagnostic> {
        let mut session = Session { boot: None, demands: Default::default(), ..session.clone() };
        session.facts.known.retain(|fact| !matches!(&**fact, "hasTypestate" | "seeksLeaks"));
        session.facts.known.insert("isBooting".to_owned());
        let mut linker = Linker::new(&session, Goal::plain(), Mode::Growing);
        (linker.early, linker.zeal, linker.constants.needs_tags) = (None, Zeal::None, true);
        linker.model.start = linker.model_procedure(THREAD, "boot").map_err(Failure::into_error)?;
        linker.settle().map_err(Failure::into_error)?;
        linker.trade_symbols();
        let scout = LazyRunner::new(&linker.model);
        Ok(Self { linker, scout, booted: Vec::new(), refused: FxHashSet::default() })
    }

    /// Takes note of new facts, unless an initialiser has relied on one of them being false.
    pub(super) fn agrees_with(&mut self, facts: &Facts) -> bool {
        let Linker { asked, facts: assumed, .. } = &mut self.linker;
        let mut lasting =
            facts.known.iter().filter(|fact| !matches!(&***fact, "hasTypestate" | "seeksLeaks"));
        lasting.all(|fact| !assumed.known.insert(fact.clone()) || !asked.contains(fact))
    }

    pub(super) fn has_literal(&self, units: &[u16]) -> bool {
        self.linker.constants.texts.contains_key(units)
    }

    fn has_initialised(&self, class: &Class) -> bool {
        self.linker
            .initialisers
            .get(&class.name)
            .copied()
            .flatten()
            .is_some_and(|id| self.scout.has_run(id))
    }

    /// Whether the class is initialised in the image, and whether the objects have new numbers.
    fn initialise(&mut self, class: &Rc<Class>) -> Found<(bool, bool)> {
        if self.has_initialised(class) || self.refused.contains(&class.name) {
            return Ok((self.has_initialised(class), false));
        }
        self.booted.push(class.clone());
        let (mut next, mut is_renumbered) = (self.booted.len() - 1, false);
        while let Some(class) = self.booted.get(next).cloned() {
            match self.run(&class)? {
                Ok(true) => next += 1,
                Ok(false) => {
                    self.refused.insert(self.booted.remove(next).name.clone());
                }
                Err(_) => {
                    (self.scout, next, is_renumbered) =
                        (LazyRunner::new(&self.linker.model), 0, true)
                }
            }
        }
        Ok((self.has_initialised(class), is_renumbered))
    }

    fn run(&mut self, class: &Rc<Class>) -> Found<Result<bool, Halt>> {
        let linker = &mut self.linker;
        let (id, once) = (linker.declare("boot"), linker.initialiser(class)?.map(Op::Once));
        let (enter, code) = (Op::Call(linker.model.start), &mut linker.model[id].code);
        let ops = [enter]
            .into_iter()
            .chain(once)
            .chain([Op::Return, Op::Gap(Gap::Unsupported, "an exception".into())]);
        code.commands =
            ops.map(|op| Command { catch: Some(0), ..Command::new(None, op, &[]) }).collect();
        let handler = Handler {
            ty: None,
            to: code.temporary(Scalar::Ref),
            target: code.commands.len() as u32 - 1,
        };
        code.catches.push(vec![handler]);
        linker.settle()?;
        let growth = linker.growth();
        let mut grower = super::growth::Grower { linker, failure: None };
        let ending = self
            .scout
            .catch_up(&grower.linker.model, &growth)
            .and_then(|()| self.scout.run_alone(&mut grower, id));
        grower.failure.map_or(Ok(ending), Err)
    }

    fn global(&self, (class, at): &Declared) -> Option<u64> {
        self.linker.globals.get(&(class.name.clone(), *at)).map(|&id| self.scout.global(id))
    }
}

impl Linker<'_> {
    /// Whether a class is initialised in the image, now if not before.
    pub(super) fn boot(&mut self, class: &Rc<Class>) -> Found<bool> {
        let Some(boot) = self.boot.clone() else { return Ok(false) };
        let mut guard = boot.borrow_mut();
        self.trade_symbols();
        guard.linker.trade_symbols();
        let outcome = guard.initialise(class);
        guard.linker.trade_symbols();
        self.trade_symbols();
        let (is_booted, is_renumbered) = outcome?;
        let written = guard.scout.take_written();
        self.image.is_stale |= written.iter().any(|object| self.image.objects.contains_key(object));
        if is_renumbered && !self.image.objects.is_empty() {
            return Err(Failure::Outdated);
        }
        let changed = |(_, field, value): &&(_, _, _)| guard.global(field) != *value;
        let changed: Vec<_> = self.image.globals.iter().filter(changed).cloned().collect();
        drop(guard);
        for (id, field, _) in changed {
            self.image.globals.retain(|(known, ..)| *known != id);
            self.image.reinitialised.push(id);
            self.import_global(id, field)?;
        }
        Ok(is_booted)
    }

    /// The bits of a final static field whose class is initialised in the image.
    pub(super) fn booted_final(&mut self, field: &Declared) -> Found<Option<u64>> {
        let is_final =
            field.0.origin != Origin::User && field.0.fields[field.1].flags.has(Flags::FINAL);
        let Some(boot) = self.boot.clone().filter(|_| is_final) else { return Ok(None) };
        Ok(if self.initialiser(&field.0)?.is_none() { boot.borrow().global(field) } else { None })
    }

    /// The bits of a field that the class of one of the boot's objects declares.
    pub(super) fn booted_field(&self, object: u32, name: &str) -> Option<u64> {
        let boot = self.boot.as_ref().filter(|_| object != 0)?.borrow();
        let class = boot.linker.facts_of(boot.scout.type_of(object)).class.as_ref()?;
        let at = class.fields.iter().position(|field| &*field.name == name)?;
        Some(boot.scout.field(object, *boot.linker.fields.get(&(class.name.clone(), at))?))
    }

    pub(super) fn import_global(&mut self, id: GlobalId, field: Declared) -> Found {
        let Some(boot) = self.boot.clone().filter(|_| field.0.origin != Origin::User) else {
            return Ok(());
        };
        let bits = boot.borrow().global(&field);
        if let Some(bits) = bits {
            self.model[id].initial =
                Some(self.import(bits, self.model[id].scalar)?).filter(|_| bits != 0);
        }
        self.image.globals.push((id, field, bits));
        Ok(())
    }

    pub(super) fn import_field(
        &mut self,
        record: u32,
        (class, at): &Declared,
    ) -> Found<Option<Operand>> {
        let boot = self.boot.clone().expect("the record is the boot's");
        let field = boot.borrow().linker.fields.get(&(class.name.clone(), *at)).copied();
        let bits =
            field.map(|field| boot.borrow().scout.field(record, field)).filter(|&bits| bits != 0);
        let Some(bits) = bits else { return Ok(None) };
        if (&*class.name, &*class.fields[*at].name) == (STRING, "value") {
            return self.import_object(bits as u32, false).map(Some);
        }
        self.import(bits, scalar(&class.fields[*at].descriptor)).map(Some)
    }

    pub(super) fn import_elements(&mut self, array: u32, ty: TypeId) -> Found<Vec<Operand>> {
        let (boot, element) =
            (self.boot.clone().expect("the array is the boot's"), self.model[ty].element());
        let element = element.expect("it is an array");
        let all: Vec<_> = boot.borrow().scout.elements(array, element.kind()).collect();
        all.into_iter().map(|bits| self.import(bits, element)).collect()
    }

    /// A value of the boot's, as a literal of this model.
    pub(super) fn import(&mut self, bits: u64, scalar: Scalar) -> Found<Operand> {
        Ok(match scalar.kind() {
            Kind::Int => Operand::Int(bits as i32),
            Kind::Long => Operand::Long(bits as i64),
            Kind::Float => Operand::Float(bits as u32),
            Kind::Double => Operand::Double(bits),
            Kind::Ref if bits == 0 => Operand::Null,
            Kind::Ref => self.import_object(bits as u32, true)?,
        })
    }

    fn import_object(&mut self, object: u32, may_change: bool) -> Found<Operand> {
        if let Some(&known) = self.image.objects.get(&object) {
            return Ok(known);
        }
        let boot = self.boot.clone().expect("the object is the boot's");
        let (class, literal): (Name, Option<Literal>) = {
            let Boot { linker, scout, .. } = &*boot.borrow();
            let literal =
                scout.constant_at(object).and_then(|id| linker.constants.literals.get(&id));
            (linker.facts_of(scout.type_of(object)).name.clone(), literal.cloned())
        };
        if let Some(literal) = literal {
            return self.literal(literal);
        }
        let ty = self.ty(&class)?;
        let constant = Operand::Constant(self.sourced(
            ty,
            Source::Boot(object),
            may_change && &*class != STRING,
        )?);
        self.image.objects.insert(object, constant);
        Ok(constant)
    }
}
