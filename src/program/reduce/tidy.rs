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
            let count = copies.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(2);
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
            Op::Get(field) | Op::Put(field) => fields[field.index()] = true,
            Op::Read(global) | Op::Write(global) => globals[global.index()] = true,
            Op::Intern(ty) => interned.extend(model.lineage(ty)),
            _ => {}
        }
    }
    model
        .fields
        .iter()
        .zip(&mut fields)
        .for_each(|(field, is)| *is |= interned.contains(&field.owner));
    let (new_field, new_global) = (positions(&fields), positions(&globals));
    for command in model.procedures.iter_mut().flat_map(|procedure| &mut procedure.code.commands) {
        match &mut command.op {
            Op::Get(field) | Op::Put(field) => field.0 = new_field[field.index()],
            Op::Read(global) | Op::Write(global) => global.0 = new_global[global.index()],
            _ => {}
        }
    }
    for constant in &mut model.constants {
        if let Content::Fields(all) = &mut constant.content {
            all.retain(|(field, _)| fields[field.index()]);
            all.iter_mut().for_each(|(field, _)| field.0 = new_field[field.index()]);
        }
    }
    retain(&mut model.fields, &fields);
    retain(&mut model.globals, &globals);
    // Traces are told on the whole model.
    model.types.iter_mut().for_each(|ty| ty.labels.clear());
    model.procedures.iter_mut().for_each(|procedure| procedure.is_constructor = false);
}

fn values(content: &mut Content) -> Vec<&mut Operand> {
    match content {
        Content::Fields(all) => all.iter_mut().map(|(_, value)| value).collect(),
        Content::Elements(all) => all.iter_mut().collect(),
    }
}

fn drop_constants(model: &mut Model) {
    if !model.commands().any(|command| command.op == Builtin::Tag.into()) {
        model.types.iter_mut().for_each(|ty| ty.tag = None);
    }
    let named = model.commands().flat_map(|command| command.operands.iter().copied());
    let tags = model.types.iter().filter_map(|ty| ty.tag).map(Operand::Constant);
    let mut pending: Vec<_> =
        named.chain(tags).chain(model.globals.iter().filter_map(|global| global.initial)).collect();
    let mut is_kept = vec![false; model.constants.len()];
    while let Some(operand) = pending.pop() {
        if let Operand::Constant(id) = operand
            && !std::mem::replace(&mut is_kept[id.index()], true)
        {
            pending.extend(values(&mut model[id].content).into_iter().map(|value| *value));
        }
    }
    retain(&mut model.constants, &is_kept);
    let (new, commands) = (
        positions(&is_kept),
        model.procedures.iter_mut().flat_map(|procedure| &mut procedure.code.commands),
    );
    let operands = (commands.flat_map(|command| &mut command.operands))
        .chain(model.constants.iter_mut().flat_map(|constant| values(&mut constant.content)))
        .chain(model.globals.iter_mut().flat_map(|global| &mut global.initial));
    let ids = operands
        .filter_map(|operand| if let Operand::Constant(id) = operand { Some(id) } else { None });
    let tags = model.types.iter_mut().flat_map(|ty| &mut ty.tag);
    ids.chain(tags).for_each(|id| id.0 = new[id.index()]);
}

pub(super) fn drop_declarations(model: &mut Model) {
    drop_variables(model);
    drop_constants(model);
}

pub(super) fn name_copies(model: &mut Model) {
    rename(model.procedures.iter_mut().map(|procedure| &mut procedure.name));
    rename(model.predicates.iter_mut().map(|predicate| &mut predicate.name));
    rename(model.methods.iter_mut().map(|method| &mut method.name));
}
