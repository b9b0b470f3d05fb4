//! Methods as procedures, and the cases of those that are dispatched.

use std::rc::Rc;

use super::bodies::Context;
use super::lookup::flags_of;
use super::{Failure, Found, Linker, Sort};
use crate::bir::{Code, Gap, Method, MethodId, Op, ProcId, Procedure, TypeId};
use crate::java::class::{Flags, Origin, damaged};
use crate::java::descriptor::{dotted, signature};
use crate::java::ir;
use crate::java::lift::{Emitter, lift};
use crate::java::loader::is_supported;
use crate::java::patches::{Declared, Role};
use crate::java::symbols::Member;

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

    /// The method whose code runs for this one.
    pub(super) fn implementation(&self, method: &Declared) -> Found<Declared> {
        let (class, own) = (&method.0, &method.0.methods[method.1]);
        if let Some(patch) = self.loader.patches.find(Role::Replace, class, method.1) {
            return Ok(patch);
        }
        let (gap, kind) = match own.flags {
            flags if flags.has(Flags::ABSTRACT) => (Gap::Missing, "code of the method"),
            flags if flags.has(Flags::NATIVE) => (Gap::Unsupported, "native method"),
            _ if !is_supported(class) => (Gap::Unsupported, "method"),
            _ => return Ok(method.clone()),
        };
        Err(Failure::Gap(gap, format!("the {kind} `{}`", full_name(method))))
    }

    pub(super) fn procedure(&mut self, method: &Declared) -> Found<ProcId> {
        let key = (method.0.name.clone(), method.1);
        if let Some(&known) = self.procedures.get(&key) {
            return Ok(known);
        }
        self.implementation(method)?;
        let id = self.declare(&format!("{}.{}", dotted(&key.0), method.0.methods[method.1].name));
        self.procedures.insert(key, id);
        self.pending.push((id, method.clone()));
        Ok(id)
    }

    /// One of the models' methods, whose class has no initialiser and no other of that name.
    pub(super) fn model_procedure(&mut self, class: &str, name: &str) -> Found<ProcId> {
        let class = self.class(class)?;
        let at = class.methods.iter().position(|own| *own.name == *name);
        let at = at.ok_or_else(|| Failure::Gap(Gap::Unsupported, format!("`{name}`")))?;
        self.procedure(&(class, at))
    }

    pub(super) fn lift(&mut self, (class, at): &Declared) -> Found<Code> {
        let (code, made) = lift(class, *at, &mut self.symbols, self.facts).map_err(|cause| {
            damaged(&class.location, &format!("in `{}`, {cause}", class.methods[*at].name))
        })?;
        made.into_iter().for_each(|class| self.loader.add(class));
        Ok(code)
    }

    pub(super) fn link_next(&mut self) -> Found {
        if let Some((selector, ty)) = self.pending_cases.pop() {
            return self.add_case(selector, ty);
        }
        let Some((id, method)) = self.pending.pop() else { return Ok(()) };
        let source = self.implementation(&method)?;
        let mut code = self.lift(&source)?;
        if let Some(out) = self.ir.as_mut().filter(|_| source.0.origin == Origin::User) {
            ir::write(out, &source.0, source.1, &code, &self.symbols);
        }
        let is_static =
            flags_of(&method).has(Flags::STATIC) || &*method.0.methods[method.1].name == "<clinit>";
        if !is_static && !code.locals.iter().any(|own| own.name.as_deref() == Some("this")) {
            code.locals[0].name = Some("this".to_owned());
        }
        self.mark(&source, &mut code);
        let context = Context {
            class: Some(source.0.clone()),
            initialised: (is_static && Rc::ptr_eq(&source.0, &method.0))
                .then(|| method.0.name.clone()),
            has_receiver: !is_static,
            hook: self.loader.patches.find(Role::Before, &method.0, method.1),
            events: self.hooks(&source, &code)?,
        };
        self.model[id].code = self.link_code(code, &context)?;
        self.model[id].file.clone_from(&source.0.source);
        self.model[id].is_atomic = source.0.annotation(Some(source.1), "Atomic").is_some();
        self.model[id].is_pure = source.0.annotation(Some(source.1), "Pure").is_some();
        self.model[id].is_apart =
            source.0.origin == Origin::User && self.apart.contains(&full_name(&source));
        self.origins.insert(id, source.0);
        Ok(())
    }

    pub(super) fn selector(&mut self, method: &Member, resolved: Declared) -> Found<MethodId> {
        if let Some(&known) = self.selectors.get(method) {
            return Ok(known);
        }
        let (id, ty) = (
            self.add_method(&format!("{}.{}", dotted(&method.class), method.name)),
            self.ty(&method.class)?,
        );
        self.selectors.insert(method.clone(), id);
        self.resolved.insert(id, resolved);
        let facts = &mut self.type_facts[ty.index()];
        facts.selectors.push(id);
        self.pending_cases.extend(facts.instantiated.iter().map(|&own| (id, own)));
        Ok(id)
    }

    pub(super) fn add_method(&mut self, name: &str) -> MethodId {
        let name = self.name(Sort::Method, name);
        self.model.methods.push(Method { name, cases: Vec::new() });
        MethodId::at(self.model.methods.len() - 1)
    }

    fn add_case(&mut self, selector: MethodId, ty: TypeId) -> Found {
        let resolved = self.resolved[&selector].clone();
        let case = match self.select(ty, &resolved).and_then(|chosen| self.procedure(&chosen)) {
            Err(Failure::Gap(gap, what)) => {
                let own = &resolved.0.methods[resolved.1];
                let id = self.declare(&format!("{}.{}", self.model[ty].name, own.name));
                let mut out = Emitter::new(&mut self.symbols, &own.descriptor, false);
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
