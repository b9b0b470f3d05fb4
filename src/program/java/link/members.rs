//! Fields and static fields. A final model has only those that its code mentions.

use super::races::is_volatile;
use super::{Failure, Found, Linker, Sort};
use crate::program::bir::{self, FieldId, Gap, GlobalId};
use crate::program::java::class::Flags;
use crate::program::java::descriptor::{dotted, scalar};
use crate::program::java::patches::Declared;
use crate::program::java::symbols::Member;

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
        let owner = self.ty(&class.name)?;
        if let Some(&known) = self.fields.get(&(class.name.clone(), *at)) {
            return Ok(known);
        }
        let (id, field) = (FieldId::at(self.model.fields.len()), &class.fields[*at]);
        let name = self.field_name(owner, &field.name);
        let is_volatile = is_volatile(class, field);
        let is_shown =
            self.loader.patches.annotation(class, "Shown").is_some_and(|all| all == [&*field.name]);
        let linked = bir::Field::new(owner, name, scalar(&field.descriptor), is_volatile);
        self.model.fields.push(bir::Field { is_shown, ..linked });
        self.fields.insert((class.name.clone(), *at), id);
        self.constants.add_field(owner, id, (class.clone(), *at));
        Ok(id)
    }

    /// The instance fields that a class declares.
    pub(super) fn fields_of(&mut self, name: &str) -> Found<Vec<Declared>> {
        let class = self.class(name)?;
        let positions =
            (0..class.fields.len()).filter(|&at| !class.fields[at].flags.has(Flags::STATIC));
        Ok(positions.map(|at| (class.clone(), at)).collect())
    }

    pub(super) fn global(&mut self, (class, at): &Declared) -> Found<GlobalId> {
        if let Some(&known) = self.globals.get(&(class.name.clone(), *at)) {
            return Ok(known);
        }
        let field = &class.fields[*at];
        let initial = class.constant(*at).map(|constant| self.symbols.constant(constant));
        let initial = initial.map(|operand| self.operand(operand)).transpose()?;
        let name = self.name(Sort::Global, &format!("{}.{}", dotted(&class.name), field.name));
        let global = bir::Global::new(name, scalar(&field.descriptor), is_volatile(class, field));
        self.model.globals.push(bir::Global { initial, ..global });
        let id = GlobalId::at(self.model.globals.len() - 1);
        self.globals.insert((class.name.clone(), *at), id);
        self.import_global(id, (class.clone(), *at))?;
        Ok(id)
    }
}
