//! Gives methods their procedures, and keeps the work list of those whose code is still to be lowered.
//!
//! Following every call would reach most of the JDK from any program. So a method that is not the
//! program's own is usually a stub: a procedure with only a gap, which demands it when it is run.

use rustc_hash::FxHashMap;

use super::{Demands, Failure, Found, Hierarchy, ModelBuilder, TRAPS};
use crate::program::bir::{FieldId, Gap, Model, ProcId, Trap};
use crate::program::java::descriptor::{STRING, dotted};
use crate::program::java::patches::Role;
use crate::program::java::{Flags, MemberKey, MethodRef, Name, Origin};

/// In instructions, of which few take more than three bytes.
const SMALL_METHOD: usize = 24;

/// What a specialised copy of a method knows of its calls.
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

/// Which of the methods that some code calls are linked without a demand, besides the program's own.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Eagerness {
    #[default]
    Lazy,
    Models,
    /// A search may leave a pure call out, and so would never demand what its replay needs.
    All,
}

/// A procedure whose code is still to be lowered.
pub(super) struct Pending {
    pub id: ProcId,
    pub method: MethodRef,
    pub variant: Variant,
    pub eagerness: Eagerness,
}

#[derive(Default)]
pub(super) struct Procedures {
    pub demands: Demands,
    pub pending: Vec<Pending>,
    ids: FxHashMap<(MemberKey, Variant), ProcId>,
    /// For each procedure that is no stub, the method whose code it has.
    sources: FxHashMap<ProcId, MethodRef>,
    /// By what they demand.
    stubs: FxHashMap<String, Vec<Pending>>,
}

impl Procedures {
    pub fn new(demands: Demands) -> Self {
        Self { demands, ..Self::default() }
    }

    pub fn known(&self, method: &MethodRef) -> Option<ProcId> {
        self.ids.get(&(method.key(), Variant::General)).copied()
    }

    pub fn source_of(&self, id: ProcId) -> Option<&MethodRef> {
        self.sources.get(&id)
    }

    /// The procedure for a call from code that is linked with this eagerness.
    pub fn request(
        &mut self,
        builder: &mut ModelBuilder,
        method: &MethodRef,
        variant: Variant,
        caller: Eagerness,
    ) -> Found<ProcId> {
        let key = (method.key(), variant.clone());
        let known = self.ids.get(&key).copied();
        let is_enough = |id: &ProcId| caller == Eagerness::Lazy || self.sources.contains_key(id);
        if let Some(known) = known.filter(is_enough) {
            return Ok(known);
        }
        let (source, demand) = (source(builder, method, &variant)?, demand_for(method, &variant));
        let eagerness = match (source.class.origin, caller) {
            _ if source.class.is_programs() => Eagerness::Models,
            (_, Eagerness::All) | (Origin::Model, _) => caller,
            // Every trap needs these, and they are few.
            (Origin::Jdk, Eagerness::Models)
                if only_makes_exception(&mut builder.hierarchy, method)? =>
            {
                caller
            }
            (Origin::Jdk | Origin::User, _) => Eagerness::Lazy,
        };
        let id = *self.ids.entry(key).or_insert_with(|| {
            builder.declare(&format!("{}.{}", dotted(method.class.real_name()), method.name))
        });
        let pending = Pending { id, method: method.clone(), variant, eagerness };
        if eagerness != Eagerness::Lazy || self.demands.contains(&demand) || is_small_leaf(&source)
        {
            if let Some(stubs) = self.stubs.get_mut(&demand) {
                stubs.retain(|stub| stub.id != id);
            }
            self.enqueue(pending, source);
        } else if known.is_none() {
            builder.define_gap(id, &method.descriptor, method.is_static(), Gap::Unlinked, &demand);
            self.stubs.entry(demand).or_default().push(pending);
        }
        Ok(id)
    }

    /// One of the models' methods, whose class has no other of that name.
    pub fn of_model(
        &mut self,
        builder: &mut ModelBuilder,
        class: &str,
        name: &str,
    ) -> Found<ProcId> {
        let method =
            MethodRef::all(&builder.hierarchy.class(class)?).find(|method| *method.name == *name);
        let method = method.ok_or_else(|| Failure::Gap(Gap::Unsupported, format!("`{name}`")))?;
        self.request(builder, &method, Variant::General, Eagerness::Models)
    }

    /// Gives the model the procedure that makes a trap's exception, by its name in `Traps`.
    pub fn handle_trap(&mut self, builder: &mut ModelBuilder, trap: Trap, name: &str) -> Found {
        if builder.model.trap(trap).is_none() {
            let procedure = self.of_model(builder, TRAPS, name)?;
            builder.model.traps.push((trap, procedure));
        }
        Ok(())
    }

    /// Notes a demand, and puts its stubs on the work list.
    pub fn meet(&mut self, builder: &mut ModelBuilder, demand: &str) -> Found {
        self.demands.insert(demand.to_owned());
        for stub in self.stubs.remove(demand).unwrap_or_default() {
            let source = source(builder, &stub.method, &stub.variant)?;
            self.enqueue(stub, source);
        }
        Ok(())
    }

    fn enqueue(&mut self, pending: Pending, source: MethodRef) {
        self.sources.insert(pending.id, source);
        self.pending.push(pending);
    }

    /// Marks the user's methods with these full names, so that each call gets a copy.
    pub fn set_apart(&self, model: &mut Model, names: &[String]) {
        for (&id, source) in self.sources.iter().filter(|_| !names.is_empty()) {
            model[id].is_apart =
                source.class.origin == Origin::User && names.contains(&source.full_name());
        }
    }
}

/// The method whose code a variant of this one runs: its replacement, or else itself.
pub(super) fn source(
    builder: &mut ModelBuilder,
    method: &MethodRef,
    variant: &Variant,
) -> Found<MethodRef> {
    if *variant == Variant::Original && !method.flags.has(Flags::NATIVE) {
        return Ok(method.clone());
    }
    let patch = builder.loader.patches.find(Role::Replace, method, None, &mut builder.facts);
    if let Some(patch) = patch {
        return Ok(patch);
    }
    let (gap, kind) = match method.flags {
        flags if flags.has(Flags::ABSTRACT) => (Gap::Missing, "code of the method"),
        flags if flags.has(Flags::NATIVE) => (Gap::Unsupported, "native method"),
        _ => return Ok(method.clone()),
    };
    Err(Failure::Gap(gap, format!("the {kind} `{}`", method.full_name())))
}

/// A patch that has been reached says nothing of whether its original is.
fn demand_for(method: &MethodRef, variant: &Variant) -> String {
    let word = if *variant == Variant::Original { "original" } else { "method" };
    format!("{word} {}.{}{}", method.class.name, method.name, method.descriptor)
}

fn only_makes_exception(hierarchy: &mut Hierarchy, method: &MethodRef) -> Found<bool> {
    Ok(match (&*method.class.name, &*method.name) {
        (STRING, "valueOf") => method.descriptor.starts_with("(Ljava/lang/Object;"),
        (class, "<init>" | "fillInStackTrace") if class.starts_with("java/lang/") => {
            let ty = hierarchy.ty(class)?;
            hierarchy.is_subtype(ty, "java/lang/Throwable")
        }
        _ => false,
    })
}

/// Such a method is not worth the wait for a run that demands it.
fn is_small_leaf(method: &MethodRef) -> bool {
    use cafebabe::bytecode::Opcode::*;
    let leads_on = |(_, opcode): &(usize, _)| {
        matches!(opcode, Invokestatic(_) | Invokevirtual(_) | Invokespecial(_))
            || matches!(opcode, Invokeinterface(..) | Invokedynamic(_))
            || matches!(opcode, Getstatic(_) | Putstatic(_) | New(_))
    };
    let MethodRef { class, index } = method;
    let opcodes = || Some(&class.code(*index)?.bytecode.as_ref()?.opcodes);
    // A static method would initialise its class.
    let initialises = method.flags.has(Flags::STATIC) && class.method("<clinit>", "()V").is_some();
    !initialises
        && class.code_length(*index).is_some_and(|length| length <= 3 * SMALL_METHOD)
        && opcodes().is_some_and(|all| all.len() <= SMALL_METHOD && !all.iter().any(leads_on))
}
