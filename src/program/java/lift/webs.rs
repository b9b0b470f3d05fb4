//! Gives each variable of the source a local of its own, where the bytecode reuses a slot. A web is a
//! set of definitions and uses that reach each other (Muchnick, Advanced Compiler Design and
//! Implementation, 1997).

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use crate::program::bir::{Code, Liveness, Local, Operand, Variable};
use crate::program::java::UniqueNames;

/// `names` has, for each command that assigns a slot, the variable in the source.
pub(super) fn split(code: &mut Code, slots: Vec<Local>, names: Vec<Option<Variable>>) {
    let mut is_slot = vec![false; code.locals.len()];
    slots.iter().for_each(|slot| is_slot[slot.index()] = true);
    let live = Liveness::new(code, |_, local| is_slot[local.index()]);
    // The nodes are the commands, for what they assign, and then each live slot before each command.
    let size = code.commands.len();
    let mut firsts = vec![size];
    (0..size).for_each(|at| firsts.push(firsts[at] + live.before(at).len()));
    let node = |at: usize, local| {
        live.before(at).binary_search(&local).ok().map(|position| firsts[at] + position)
    };
    let mut webs = UnionFind::new(firsts[size]);
    for at in 0..size {
        for (next, assigned) in code.successors(at) {
            for (&local, to) in live.before(next).iter().zip(firsts[next]..) {
                let from = if assigned == Some(local) { Some(at) } else { node(at, local) };
                from.into_iter().for_each(|from| _ = webs.union(from, to));
            }
        }
    }
    let parameters = (0..code.parameters).map(Local::at);
    let parameters = parameters.filter_map(|local| Some((node(0, local)?, local)));
    let mut first_of = FxHashMap::default();
    let declared =
        parameters.clone().map(|(node, local)| (node, local, &code.locals[local.index()]));
    let assigned =
        (0..size).filter_map(|at| Some((at, code.commands[at].to?, names[at].as_ref()?)));
    for (node, slot, variable) in declared.chain(assigned) {
        if let Some(name) = &variable.name {
            let first = *first_of.entry((slot, name.clone(), variable.scalar)).or_insert(node);
            webs.union(node, first);
        }
    }

    let mut locals: FxHashMap<_, _> =
        parameters.map(|(node, parameter)| (webs.find(node), parameter)).collect();
    let Code { locals: variables, commands, parameters, .. } = code;
    for (at, (command, name)) in commands.iter_mut().zip(names).enumerate() {
        let mut rename = |local: &mut Local, node: usize| {
            *local = *locals.entry(webs.find(node)).or_insert_with(|| {
                let scalar = variables[local.index()].scalar.kind().scalar();
                variables.push(Variable::new(None, scalar));
                Local::at(variables.len() - 1)
            });
        };
        for operand in &mut command.operands {
            if let Operand::Local(local) = operand
                && let Some(node) = node(at, *local)
            {
                rename(local, node);
            }
        }
        if let Some(to) = command.to.as_mut().filter(|to| is_slot[to.index()]) {
            rename(to, at);
            if let Some(named) = name.filter(|_| to.index() >= *parameters) {
                variables[to.index()] = named;
            }
        }
    }
    code.prune();
    let mut unique = UniqueNames::default();
    for name in code.locals.iter_mut().flat_map(|variable| &mut variable.name) {
        *name = unique.fresh(name);
    }
}
