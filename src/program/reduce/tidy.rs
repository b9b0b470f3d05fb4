//! Drops the declarations that no command needs, and gives the copies of a procedure distinct
//! names.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::bir::{Builtin, Content, Model, Op, Operand, positions, retain};

/// Comes between a name and the number of its copy.
const COPY: char = '\'';

/// Of a procedure of a reduced model, its name in the whole one.
pub(crate) fn original_name(name: &str) -> &str {
    name.split(COPY).next().unwrap_or(name)
}

fn make_distinct<'a>(names: impl Iterator<Item = &'a mut String>) {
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
    let mut keeps_field = vec![false; model.fields.len()];
    let mut keeps_global = vec![false; model.globals.len()];
    let mut interned = FxHashSet::default();
    for command in model.commands() {
        match command.op {
            Op::Get(field) | Op::Put(field) => keeps_field[field.index()] = true,
            Op::Read(global) | Op::Write(global) => keeps_global[global.index()] = true,
            Op::Intern(ty) => interned.extend(model.lineage(ty)),
            _ => {}
        }
    }
    for (field, is_kept) in model.fields.iter().zip(&mut keeps_field) {
        *is_kept |= interned.contains(&field.owner);
    }
    let (new_field, new_global) = (positions(&keeps_field), positions(&keeps_global));
    for command in model.procedures.iter_mut().flat_map(|procedure| &mut procedure.code.commands) {
        match &mut command.op {
            Op::Get(field) | Op::Put(field) => field.0 = new_field[field.index()],
            Op::Read(global) | Op::Write(global) => global.0 = new_global[global.index()],
            _ => {}
        }
    }
    for constant in &mut model.constants {
        if let Content::Fields(fields) = &mut constant.content {
            fields.retain(|(field, _)| keeps_field[field.index()]);
            fields.iter_mut().for_each(|(field, _)| field.0 = new_field[field.index()]);
        }
    }
    retain(&mut model.fields, &keeps_field);
    retain(&mut model.globals, &keeps_global);
    // Only traces need these, and a trace is made from the whole model.
    model.types.iter_mut().for_each(|ty| ty.labels.clear());
    model.procedures.iter_mut().for_each(|procedure| procedure.is_constructor = false);
}

fn values(content: &mut Content) -> Vec<&mut Operand> {
    match content {
        Content::Fields(fields) => fields.iter_mut().map(|(_, value)| value).collect(),
        Content::Elements(elements) => elements.iter_mut().collect(),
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
    let moved = positions(&is_kept);
    let commands = model.procedures.iter_mut().flat_map(|procedure| &mut procedure.code.commands);
    let operands = (commands.flat_map(|command| &mut command.operands))
        .chain(model.constants.iter_mut().flat_map(|constant| values(&mut constant.content)))
        .chain(model.globals.iter_mut().flat_map(|global| &mut global.initial));
    let ids = operands
        .filter_map(|operand| if let Operand::Constant(id) = operand { Some(id) } else { None });
    let tags = model.types.iter_mut().flat_map(|ty| &mut ty.tag);
    ids.chain(tags).for_each(|id| id.0 = moved[id.index()]);
}

pub(super) fn drop_declarations(model: &mut Model) {
    drop_variables(model);
    drop_constants(model);
}

pub(super) fn name_copies(model: &mut Model) {
    make_distinct(model.procedures.iter_mut().map(|procedure| &mut procedure.name));
    make_distinct(model.predicates.iter_mut().map(|predicate| &mut predicate.name));
    make_distinct(model.methods.iter_mut().map(|method| &mut method.name));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::bir::parsed;

    #[test]
    fn drops_what_is_not_mentioned_and_renumbers_the_rest() {
        let main = "proc main()\nlocal %o: ref\n%o = read head\n%o = get T.next(%o)\nreturn";
        let mut model = parsed(&format!(
            "record T\nfield spare: ref\nfield next: ref
            global unread: ref = @lost\nglobal head: ref = @first
            const @lost = T {{}}\nconst @first = T {{T.spare = @lost, T.next = @last}}
            const @last = T {{}}\n{main}"
        ))
        .unwrap();
        let expected = parsed(&format!(
            "record T\nfield next: ref\nglobal head: ref = @first
            const @first = T {{T.next = @last}}\nconst @last = T {{}}\n{main}"
        ));
        drop_declarations(&mut model);
        assert_eq!(model.to_string(), expected.unwrap().to_string());
    }

    #[test]
    fn copies_get_distinct_names_that_lead_back() {
        let mut names = ["run", "run'2", "stop", "run"].map(String::from);
        make_distinct(names.iter_mut());
        assert_eq!(names, ["run", "run'2", "stop", "run'3"]);
        assert_eq!(original_name(&names[3]), "run");
    }
}
