//! Drops the declarations that no command needs, and gives copies names of their own.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::bir::{Builtin, Content, Model, Op, Operand, positions, retain};

/// Comes between a name and the number of its copy.
const COPY: char = '\'';

/// Of a procedure of a reduced model, its name in the whole one.
pub(crate) fn original_name(name: &str) -> &str {
    name.split(COPY).next().unwrap_or(name)
}

fn rename<'a>(names: impl Iterator<Item = &'a mut String>) {
    let (mut taken, mut copies) = (FxHashSet::default(), FxHashMap::default());
    for name in names {
        let stem = name.clone();
        while !taken.insert(name.clone()) {
            let count = copies.entry(stem.clone()).and_modify(|own| *own += 1).or_insert(2);
            *name = format!("{stem}{COPY}{count}");
        }
    }
}

fn drop_variables(model: &mut Model) {
    let (mut fields, mut globals) =
        (vec![false; model.fields.len()], vec![false; model.globals.len()]);
    let mut interned = FxHashSet::default();
    for command in model.commands() {
        match command.op {
            Op::Get(own) | Op::Put(own) => fields[own.index()] = true,
            Op::Read(own) | Op::Write(own) => globals[own.index()] = true,
            Op::Intern(ty) => interned.extend(model.lineage(ty)),
            _ => {}
        }
    }
    model.fields.iter().zip(&mut fields).for_each(|(own, is)| *is |= interned.contains(&own.owner));
    let (new_field, new_global) = (positions(&fields), positions(&globals));
    for command in model.procedures.iter_mut().flat_map(|own| &mut own.code.commands) {
        match &mut command.op {
            Op::Get(own) | Op::Put(own) => own.0 = new_field[own.index()],
            Op::Read(own) | Op::Write(own) => own.0 = new_global[own.index()],
            _ => {}
        }
    }
    for constant in &mut model.constants {
        if let Content::Fields(all) = &mut constant.content {
            all.retain(|own| fields[own.0.index()]);
            all.iter_mut().for_each(|own| own.0.0 = new_field[own.0.index()]);
        }
    }
    retain(&mut model.fields, &fields);
    retain(&mut model.globals, &globals);
    // Traces are told on the whole model.
    model.types.iter_mut().for_each(|own| own.labels.clear());
}

fn values(content: &mut Content) -> Vec<&mut Operand> {
    match content {
        Content::Fields(all) => all.iter_mut().map(|own| &mut own.1).collect(),
        Content::Elements(all) => all.iter_mut().collect(),
    }
}

fn drop_constants(model: &mut Model) {
    if !model.commands().any(|own| own.op == Builtin::Tag.into()) {
        model.types.iter_mut().for_each(|own| own.tag = None);
    }
    let named = model.commands().flat_map(|own| own.operands.iter().copied());
    let tags = model.types.iter().filter_map(|own| own.tag).map(Operand::Constant);
    let mut pending: Vec<_> =
        named.chain(tags).chain(model.globals.iter().filter_map(|own| own.initial)).collect();
    let mut is_kept = vec![false; model.constants.len()];
    while let Some(operand) = pending.pop() {
        if let Operand::Constant(id) = operand
            && !std::mem::replace(&mut is_kept[id.index()], true)
        {
            pending.extend(values(&mut model[id].content).into_iter().map(|own| *own));
        }
    }
    retain(&mut model.constants, &is_kept);
    let (new, commands) =
        (positions(&is_kept), model.procedures.iter_mut().flat_map(|own| &mut own.code.commands));
    let operands = (commands.flat_map(|own| &mut own.operands))
        .chain(model.constants.iter_mut().flat_map(|own| values(&mut own.content)))
        .chain(model.globals.iter_mut().flat_map(|own| &mut own.initial));
    let ids =
        operands.filter_map(|own| if let Operand::Constant(id) = own { Some(id) } else { None });
    let tags = model.types.iter_mut().flat_map(|own| &mut own.tag);
    ids.chain(tags).for_each(|id| id.0 = new[id.index()]);
}

pub(super) fn drop_declarations(model: &mut Model) {
    drop_variables(model);
    drop_constants(model);
}

pub(super) fn name_copies(model: &mut Model) {
    rename(model.procedures.iter_mut().map(|own| &mut own.name));
    rename(model.predicates.iter_mut().map(|own| &mut own.name));
    rename(model.methods.iter_mut().map(|own| &mut own.name));
}
