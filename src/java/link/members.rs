//! Fields and static fields. Only those that reachable code mentions are in the model.

use super::{Failure, Found, Linker, Sort};
use crate::bir::{self, FieldId, Gap, GlobalId};
use crate::java::class::{Class, Field, Flags, Origin};
use crate::java::descriptor::{dotted, scalar};
use crate::java::patches::Declared;
use crate::java::symbols::Member;

/// The JDK's collections cache their views in these, with a race that is meant and harmless.
const CACHED_VIEWS: [&str; 10] = [
    "keySet",
    "values",
    "entrySet",
    "navigableKeySet",
    "descendingMap",
    "descendingMapView",
    "entrySetView",
    "navigableKeySetView",
    "sizeModCount",
    "sequencedEntrySet",
];

fn is_volatile(class: &Class, field: &Field) -> bool {
    let is_cache = match &*class.name {
        "java/math/BigInteger"
        | "java/math/BigDecimal"
        | "java/util/TreeMap$NavigableSubMap$EntrySetView" => true,
        name => name.starts_with("java/util/") && CACHED_VIEWS.contains(&&*field.name),
    };
    field.flags.has(Flags::VOLATILE)
        || class.origin == Origin::Jdk && is_cache && !field.flags.has(Flags::FINAL)
}

impl Linker<'_> {
    pub(super) fn resolve_field_as(&mut self, field: &Member, is_static: bool) -> Found<Declared> {
        let (class, at) = self.resolve_field(field)?;
        if class.fields[at].flags.has(Flags::STATIC) == is_static {
            return Ok((class, at));
        }
        let kind = if is_static { "static" } else { "instance" };
        Err(Failure::Gap(
            Gap::Missing,
            format!("the {kind} field `{}.{}`", dotted(&class.name), field.name),
        ))
    }

    pub(super) fn field_name(&mut self, owner: bir::TypeId, name: &str) -> String {
        let prefix = format!("{}.", owner.0);
        self.name(Sort::Field, &format!("{prefix}{name}")).split_off(prefix.len())
    }

    pub(super) fn field(&mut self, (class, at): &Declared) -> Found<FieldId> {
        if let Some(&known) = self.fields.get(&(class.name.clone(), *at)) {
            return Ok(known);
        }
        let (id, own, owner) =
            (FieldId::at(self.model.fields.len()), &class.fields[*at], self.ty(&class.name)?);
        let name = self.field_name(owner, &own.name);
        let is_volatile = is_volatile(class, own);
        let is_shown = class.annotation(None, "Shown").is_some_and(|all| all == [&*own.name]);
        self.model.fields.push(bir::Field {
            owner,
            name,
            scalar: scalar(&own.descriptor),
            is_volatile,
            is_shown,
        });
        self.fields.insert((class.name.clone(), *at), id);
        Ok(id)
    }

    /// The instance fields that a model class declares, for those whose objects the linker builds.
    pub(super) fn fields_of(&mut self, name: &str) -> Found<Vec<Declared>> {
        let class = self.class(name)?;
        let own = (0..class.fields.len()).filter(|&at| !class.fields[at].flags.has(Flags::STATIC));
        Ok(own.map(|at| (class.clone(), at)).collect())
    }

    pub(super) fn global(&mut self, (class, at): &Declared) -> Found<GlobalId> {
        if let Some(&known) = self.globals.get(&(class.name.clone(), *at)) {
            return Ok(known);
        }
        let own = &class.fields[*at];
        let initial = class.constant(*at).map(|constant| self.symbols.constant(constant));
        let global = bir::Global {
            initial: initial.map(|operand| self.operand(operand)).transpose()?,
            name: self.name(Sort::Global, &format!("{}.{}", dotted(&class.name), own.name)),
            scalar: scalar(&own.descriptor),
            is_volatile: is_volatile(class, own),
        };
        self.model.globals.push(global);
        let id = GlobalId::at(self.model.globals.len() - 1);
        self.globals.insert((class.name.clone(), *at), id);
        Ok(id)
    }
}
