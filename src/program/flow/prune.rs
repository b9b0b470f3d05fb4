//! Takes from the flow what the later analyses rule out: traps that cannot happen, `once` commands
//! whose procedure has run already, and the commands that only those lead to.

use super::initialisation::Initialisation;
use super::{Cell, Flow, Number, Site};
use crate::program::bir::{Builtin, Trap};

fn is_possible(flow: &Flow, initialisation: &Initialisation, site: Site, trap: Trap) -> bool {
    let operands = &flow.command(site).operands;
    match trap {
        Trap::Monitor => !flow.locks.holds(flow, site),
        Trap::Null => !flow.locks.has_locked(flow, site) && !initialisation.is_object(flow, site),
        Trap::Division => flow.range(site, operands[1]).contains(&0),
        Trap::Size => flow.range(site, operands[operands.len() - 1]).low < 0,
        Trap::Index => flow.referents(site, 0).into_iter().any(|array| {
            match flow.cells.get(&Cell::Length(array)).map(|length| length.number) {
                Some(Number::Is(length)) => {
                    let index = flow.range(site, operands[1]);
                    index.low < 0 || index.high >= length.into()
                }
                _ => true,
            }
        }),
        _ => true,
    }
}

pub(super) fn prune(flow: &mut Flow) {
    let initialisation = Initialisation::new(flow);
    for site in flow.sites().collect::<Vec<_>>() {
        let mut traps = flow.step(site).traps.clone();
        traps.retain(|trap| is_possible(flow, &initialisation, site, *trap));
        let is_redundant = initialisation.is_redundant(flow, site);
        let step = &mut flow.instances[site.instance].steps[site.at];
        step.traps = traps;
        if is_redundant {
            (step.callees, step.traps) = Default::default();
        }
    }
    drop_unreachable(flow);
}

enum Finding {
    Runs(Site),
    /// If it runs at all.
    Throws(Site),
}

fn drop_unreachable(flow: &mut Flow) {
    let flags = flow.instances.iter().map(|instance| vec![false; instance.steps.len()]);
    let mut is_reached: Vec<_> = flags.collect();
    let mut may_throw = is_reached.clone();
    let mut throws_out = vec![false; flow.instances.len()];
    let roots = flow.tests.iter().flatten().chain(&[0]);
    let mut pending: Vec<_> = roots.map(|&root| Finding::Runs(Site::entry(root))).collect();
    while let Some(finding) = pending.pop() {
        match finding {
            Finding::Runs(site @ Site { instance, at }) if !is_reached[instance][at] => {
                is_reached[instance][at] = true;
                let next = flow.entries(site).chain(flow.targets(site, false));
                pending.extend(next.map(Finding::Runs));
                let throws = !flow.step(site).traps.is_empty()
                    || flow.is_any(site, &[Builtin::Throw])
                    || flow.callees(site).any(|callee| throws_out[callee]);
                pending.extend(throws.then_some(Finding::Throws(site)));
            }
            Finding::Throws(site @ Site { instance, at })
                if is_reached[instance][at] && !may_throw[instance][at] =>
            {
                may_throw[instance][at] = true;
                pending.extend(flow.targets(site, true).map(Finding::Runs));
                if flow.step(site).throws_out && !std::mem::replace(&mut throws_out[instance], true)
                {
                    let callers = flow.calls.callers(instance).iter();
                    pending.extend(callers.copied().map(Finding::Throws));
                }
            }
            _ => {}
        }
    }
    flow.traps.retain(|handler| is_reached[handler.instance][0]);
    for (number, instance) in flow.instances.iter_mut().enumerate() {
        for (at, step) in instance.steps.iter_mut().enumerate() {
            step.is_reached = is_reached[number][at];
            step.throws_out &= may_throw[number][at];
            step.handlers.retain(|_| may_throw[number][at]);
        }
    }
}
