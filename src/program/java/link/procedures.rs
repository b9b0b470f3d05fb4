//! Methods as procedures, and the cases of those that are dispatched.

use std::rc::Rc;

use super::bodies::Context;
use super::lookup::flags_of;
use super::{Failure, Found, Linker, Sort, races};
use crate::program::bir::{Code, FieldId, Gap, Method, MethodId, Op, ProcId, Procedure, TypeId};
use crate::program::java::class::{Class, Flags, Name, Origin, damaged};
use crate::program::java::descriptor::{STRING, dotted, signature};
use crate::program::java::ir;
use crate::program::java::lift::{Emitter, lift};
use crate::program::java::patches::{Declared, Role};
use crate::program::java::symbols::Member;

/// In instructions, of which few take more than three bytes.
const SMALL_METHOD: usize = 24;

/// What a copy of a method knows of its calls.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) enum Variant {
    #[default]
    General,
    /// The field for which the offset that it is given stands.
    Field(FieldId),
    Caller(Name),
    /// A patch has called the method that it replaces.
    Original,
}

/// Which of the methods that some code calls are linked with it, besides the program's own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Zeal {
    None,
    Models,
    /// A search may leave a pure call out, and so would never demand what its replay needs.
    All,
}

/// A procedure whose code is still to be linked.
#[derive(Clone)]
pub(super) struct Pending {
    id: ProcId,
    method: Declared,
    variant: Variant,
    zeal: Zeal,
}

fn is_static(method: &Declared) -> bool {
    flags_of(method).has(Flags::STATIC) || &*method.0.methods[method.1].name == "<clinit>"
}

/// Such a method is not worth the wait for a run that demands it.
fn is_small_leaf((class, at): &Declared) -> bool {
    use cafebabe::bytecode::Opcode::*;
    let leads_on = |(_, opcode): &(usize, _)| {
        matches!(
            opcode,
            Invokestatic(_)
                | Invokevirtual(_)
                | Invokespecial(_)
                | Invokeinterface(..)
                | Invokedynamic(_)
                | Getstatic(_)
                | Putstatic(_)
                | New(_)
        )
    };
    let opcodes = || Some(&class.code(*at)?.bytecode.as_ref()?.opcodes);
    // A static method would initialise its class.
    let initialises =
        class.methods[*at].flags.has(Flags::STATIC) && class.method("<clinit>", "()V").is_some();
    !initialises
        && class.code_length(*at).is_some_and(|length| length <= 3 * SMALL_METHOD)
        && opcodes().is_some_and(|all| all.len() <= SMALL_METHOD && !all.iter().any(leads_on))
}

/// A patch that has been reached says nothing of whether its original is.
fn demand_for((class, at): &Declared, variant: &Variant) -> String {
    let (word, method) =
        (if *variant == Variant::Original { "original" } else { "method" }, &class.methods[*at]);
    format!("{word} {}.{}{}", class.name, method.name, method.descriptor)
}

/// With its class and its parameters.
pub(super) fn full_name((class, at): &Declared) -> String {
    signature(&class.name, &class.methods[*at].name, &class.methods[*at].descriptor)
}

impl Linker<'_> {
    /// A procedure whose code is still to come.
    pub(super) fn declare(&mut self, name: &str) -> ProcId {
        let name = self.name(Sort::Procedure, name);
        self.model.procedures.push(Procedure { name, ..Procedure::default() });
        ProcId::at(self.model.procedures.len() - 1)
    }

    /// Gives a procedure some IR that belongs to no class.
    pub(super) fn define(&mut self, id: ProcId, code: Code) -> Found {
        self.model[id].code = self.link_code(code, &Context::default())?;
        Ok(())
    }

    /// The patch of a method, or of a caller's calls of it.
    pub(super) fn patch(
        &mut self,
        role: Role,
        method: &Declared,
        caller: Option<&Class>,
    ) -> Option<Declared> {
        let loader = Rc::clone(&self.loader);
        let mut all = loader.patches.find(role, method, caller).into_iter();
        let applies = |patch: &&crate::program::java::patches::Patch| {
            patch
                .shortcut
                .as_ref()
                .is_none_or(|fact| self.request.uses_shortcuts && !self.is_known(fact))
        };
        all.find(applies).map(|patch| patch.method.clone())
    }

    pub(super) fn is_known(&mut self, fact: &str) -> bool {
        self.asked.insert(fact.to_owned());
        self.facts.known.contains(fact)
    }

    /// The method whose code runs for this one.
    pub(super) fn implementation(&mut self, method: &Declared) -> Found<Declared> {
        if let Some(patch) = self.patch(Role::Replace, method, None) {
            return Ok(patch);
        }
        let (gap, kind) = match flags_of(method) {
            flags if flags.has(Flags::ABSTRACT) => (Gap::Missing, "code of the method"),
            flags if flags.has(Flags::NATIVE) => (Gap::Unsupported, "native method"),
            _ => return Ok(method.clone()),
        };
        Err(Failure::Gap(gap, format!("the {kind} `{}`", full_name(method))))
    }

    fn source(&mut self, method: &Declared, variant: &Variant) -> Found<Declared> {
        let is_original = *variant == Variant::Original && !flags_of(method).has(Flags::NATIVE);
        if is_original { Ok(method.clone()) } else { self.implementation(method) }
    }

    pub(super) fn procedure(&mut self, method: &Declared) -> Found<ProcId> {
        self.variant(method, Variant::General)
    }

    pub(super) fn variant(&mut self, method: &Declared, variant: Variant) -> Found<ProcId> {
        let key = (method.0.name.clone(), method.1, variant.clone());
        let known = self.procedures.get(&key).copied();
        if let Some(known) =
            known.filter(|id| self.zeal == Zeal::None || self.origins.contains_key(id))
        {
            return Ok(known);
        }
        let (source, demand) = (self.source(method, &variant)?, demand_for(method, &variant));
        let zeal = match source.0.origin {
            _ if source.0.is_programs() => Zeal::Models,
            _ if self.zeal == Zeal::All => Zeal::All,
            Origin::Model => self.zeal,
            // Every trap needs these, and they are few.
            Origin::Jdk if self.zeal == Zeal::Models && self.only_makes_exception(method)? => {
                Zeal::Models
            }
            Origin::Jdk | Origin::User => Zeal::None,
        };
        let id = known.unwrap_or_else(|| {
            let class = key.0.strip_suffix("$Kept").unwrap_or(&key.0);
            let id =
                self.declare(&format!("{}.{}", dotted(class), method.0.methods[method.1].name));
            self.procedures.insert(key, id);
            id
        });
        let pending = Pending { id, method: method.clone(), variant, zeal };
        if zeal > Zeal::None || self.demands.contains(&demand) || is_small_leaf(&source) {
            self.stubs
                .get_mut(&demand)
                .into_iter()
                .for_each(|all| all.retain(|stub| stub.id != id));
            self.enqueue(pending, source.0);
        } else if known.is_none() {
            let mut out = Emitter::new(
                &mut self.symbols,
                &method.0.methods[method.1].descriptor,
                is_static(method),
            );
            out.effect(Op::Gap(Gap::Unlinked, demand.as_str().into()), &[]);
            self.model[id].code = out.code;
            self.stubs.entry(demand).or_default().push(pending);
        }
        Ok(id)
    }

    fn enqueue(&mut self, pending: Pending, source: Rc<Class>) {
        self.origins.insert(pending.id, source);
        self.pending.push(pending);
    }

    /// Links the procedures that stand in for a method.
    pub(super) fn fill_stubs(&mut self, demand: &str) -> Found {
        for stub in self.stubs.remove(demand).unwrap_or_default() {
            let source = self.source(&stub.method, &stub.variant)?;
            self.enqueue(stub, source.0);
        }
        Ok(())
    }

    /// What the stubs demand that the code of these procedures calls by name.
    pub(super) fn stubs_called_by(&self, callers: &[ProcId]) -> Vec<String> {
        let commands = callers.iter().flat_map(|&id| &self.model[id].code.commands);
        let callees = commands
            .filter_map(|command| if let Op::Call(id) = command.op { Some(id) } else { None });
        let demand = |id: ProcId| match &self.model[id].code.commands.first()?.op {
            Op::Gap(Gap::Unlinked, demand) => Some(demand.to_string()),
            _ => None,
        };
        callees.filter_map(demand).collect()
    }

    fn only_makes_exception(&mut self, (class, at): &Declared) -> Found<bool> {
        let method = &class.methods[*at];
        if (&*class.name, &*method.name) == (STRING, "valueOf") {
            return Ok(method.descriptor.starts_with("(Ljava/lang/Object;"));
        }
        let is_simple = matches!(&*method.name, "<init>" | "fillInStackTrace");
        let ty = if is_simple && class.name.starts_with("java/lang/") {
            Some(self.ty(&class.name)?)
        } else {
            None
        };
        Ok(ty.is_some_and(|ty| self.is_subtype(ty, "java/lang/Throwable")))
    }

    /// One of the models' methods, whose class has no other of that name.
    pub(super) fn model_procedure(&mut self, class: &str, name: &str) -> Found<ProcId> {
        let class = self.class(class)?;
        let at = class.methods.iter().position(|method| *method.name == *name);
        let at = at.ok_or_else(|| Failure::Gap(Gap::Unsupported, format!("`{name}`")))?;
        self.with_zeal(Zeal::Models, |linker| linker.procedure(&(class, at)))
    }

    pub(super) fn with_zeal<T>(&mut self, zeal: Zeal, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.zeal, zeal);
        let result = work(self);
        self.zeal = outer;
        result
    }

    pub(super) fn lift(&mut self, (class, at): &Declared) -> Found<Code> {
        let key = (class.name.clone(), *at);
        if let Some(known) = self.loader.lifted.borrow().get(&key) {
            return Ok(known.clone());
        }
        let (code, made) = lift(class, *at, &mut self.symbols, &self.facts).map_err(|cause| {
            damaged(&class.location, &format!("in `{}`, {cause}", class.methods[*at].name))
        })?;
        made.into_iter().for_each(|class| self.loader.add(class));
        if self.symbols.asked.is_empty() && class.bytes().is_some() {
            self.loader.lifted.borrow_mut().insert(key, code.clone());
        }
        self.asked.extend(self.symbols.asked.drain(..));
        Ok(code)
    }

    /// Whether anything was pending.
    pub(super) fn link_next(&mut self) -> Found<bool> {
        if let Some((selector, ty)) = self.pending_cases.pop() {
            let zeal =
                if self.eager_selectors.contains(&selector) { Zeal::Models } else { Zeal::None };
            return self.with_zeal(zeal, |linker| linker.add_case(selector, ty)).map(|()| true);
        }
        let Some(Pending { id, method, variant, zeal }) = self.pending.pop() else {
            return Ok(false);
        };
        let source = self.source(&method, &variant)?;
        let mut code = self.lift(&source)?;
        if let Some(out) = self.ir.as_mut().filter(|_| source.0.origin == Origin::User) {
            ir::write(out, &source.0, source.1, &code, &self.symbols);
        }
        let (is_static, is_replaced) = (is_static(&method), !Rc::ptr_eq(&source.0, &method.0));
        if !is_static && !code.locals.iter().any(|local| local.name.as_deref() == Some("this")) {
            code.locals[0].name = Some("this".to_owned());
        }
        self.mark(&source, &mut code);
        let name = &*method.0.methods[method.1].name;
        let is_first_use = name != "<clinit>" && (is_static || name == "<init>") && !is_replaced;
        let context = Context {
            class: Some(source.0.clone()),
            initialised: (is_static && !is_replaced).then(|| method.0.name.clone()),
            initialises: (is_first_use && method.0.origin != Origin::User)
                .then(|| method.0.clone()),
            has_receiver: !is_static,
            hook: self.patch(Role::Before, &method, None).filter(|_| variant != Variant::Original),
            events: self.hooks(&source, &code)?,
            variant,
        };
        let is = |annotation| source.0.annotation(Some(source.1), annotation).is_some();
        let zeal = if is("Pure") { Zeal::All } else { zeal };
        self.model[id] = Procedure {
            code: self.with_zeal(zeal, |linker| linker.link_code(code, &context))?,
            name: std::mem::take(&mut self.model[id].name),
            file: source.0.source.clone(),
            is_atomic: is("Atomic"),
            is_pure: is("Pure"),
            is_apart: source.0.origin == Origin::User && self.apart.contains(&full_name(&source)),
            is_trusted: races::is_trusted(&method),
            order: [Some(source.1), None]
                .into_iter()
                .find_map(|at| source.0.annotation(at, "Order"))
                .and_then(|words| crate::program::bir::Order::named(words.first()?)),
            ..Procedure::default()
        };
        self.redefined.push(id);
        Ok(true)
    }

    pub(super) fn selector(&mut self, method: &Member, resolved: Declared) -> Found<MethodId> {
        let (known, ty) = (self.selectors.get(method).copied(), self.ty(&method.class)?);
        let id = known.unwrap_or_else(|| {
            let id = self.add_method(&format!("{}.{}", dotted(&method.class), method.name));
            self.selectors.insert(method.clone(), id);
            self.resolved.insert(id, resolved);
            let facts = &mut self.type_facts[ty.index()];
            facts.selectors.push(id);
            self.pending_cases.extend(facts.instantiated.iter().map(|&subtype| (id, subtype)));
            id
        });
        if self.zeal > Zeal::None {
            self.eager_selectors.insert(id);
        }
        Ok(id)
    }

    fn add_method(&mut self, name: &str) -> MethodId {
        let name = self.name(Sort::Method, name);
        self.model.methods.push(Method { name, cases: Vec::new() });
        MethodId::at(self.model.methods.len() - 1)
    }

    fn add_case(&mut self, selector: MethodId, ty: TypeId) -> Found {
        let resolved = self.resolved[&selector].clone();
        let case = match self.select(ty, &resolved).and_then(|chosen| self.case(&resolved, &chosen))
        {
            Err(Failure::Gap(gap, what)) => {
                let method = &resolved.0.methods[resolved.1];
                let id = self.declare(&format!("{}.{}", self.model[ty].name, method.name));
                let mut out = Emitter::new(&mut self.symbols, &method.descriptor, false);
                out.effect(Op::Gap(gap, what.into()), &[]);
                self.model[id].code = out.code;
                id
            }
            other => other?,
        };
        self.model[selector].cases.push((ty, case));
        Ok(())
    }
}
