//! Drops the traps that locks, ranges and earlier writes rule out, the `once` commands that come too late, and the commands that only those lead to.

use super::unwritten::Unwritten;
use super::{Cell, Flow, Number, Site};
use crate::program::bir::{Builtin, Op, Trap};

pub(super) fn note_callers(flow: &mut Flow) {
    let calls: Vec<_> = flow
        .sites()
        .flat_map(|site| flow.callees(site).map(move |callee| (callee, site)))
        .collect();
    flow.instances.iter_mut().for_each(|instance| instance.callers.clear());
    calls.into_iter().for_each(|(callee, site)| flow.instances[callee].callers.push(site));
}

fn is_possible(flow: &Flow, unwritten: &Unwritten, site: Site, trap: Trap) -> bool {
    let operands = &flow.command(site).operands;
    match trap {
        Trap::Monitor => !flow.locks.holds(flow, site),
        Trap::Null => !flow.locks.has_locked(flow, site) && !unwritten.is_object(flow, site),
        Trap::Division => flow.range(site, operands[1]).contains(0),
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
    let unwritten = Unwritten::new(flow);
    for site in flow.sites().filter(|&site| !flow.step(site).traps.is_empty()).collect::<Vec<_>>() {
        let mut traps = flow.step(site).traps.clone();
        traps.retain(|trap| is_possible(flow, &unwritten, site, *trap));
        flow.instances[site.instance].steps[site.at].traps = traps;
    }
    for site in flow.sites().filter(|&site| unwritten.is_idle(flow, site)).collect::<Vec<_>>() {
        let step = &mut flow.instances[site.instance].steps[site.at];
        (step.callees, step.traps) = Default::default();
    }
    let flags = || {
        flow.instances.iter().map(|instance| vec![false; instance.steps.len()]).collect::<Vec<_>>()
    };
    let (mut is_reached, mut may_throw) = (flags(), flags());
    let mut throws_out = vec![false; flow.instances.len()];
    let entry = |instance| Site { instance, at: 0 };
    let mut pending: Vec<_> =
        flow.tests.iter().flatten().chain(&[0]).map(|&root| (entry(root), false)).collect();
    // Each is a command that is reached, or that may throw if it is.
    while let Some((site, is_throw)) = pending.pop() {
        let (step, Site { instance, at }) = (flow.step(site), site);
        if is_throw
            && is_reached[instance][at]
            && !std::mem::replace(&mut may_throw[instance][at], true)
        {
            pending.extend(flow.successors(site).map(|(at, _)| (Site { at: at, instance }, false)));
            if step.throws_out && !std::mem::replace(&mut throws_out[instance], true) {
                let callers = flow.instances[instance].callers.iter();
                pending.extend(callers.map(|&caller| (caller, true)));
            }
        } else if !is_throw && !std::mem::replace(&mut is_reached[instance][at], true) {
            pending.extend(
                flow.callees(site).chain(flow.sprung(site)).map(|callee| (entry(callee), false)),
            );
            pending.extend(
                step.next.iter().map(|&next| (Site { at: next as usize, instance }, false)),
            );
            let throws = !step.traps.is_empty()
                || flow.command(site).op == Op::Builtin(Builtin::Throw)
                || flow.callees(site).any(|callee| throws_out[callee]);
            pending.extend(throws.then_some((site, true)));
        }
    }
    flow.traps.retain(|&(_, instance)| is_reached[instance][0]);
    for ((instance, is_reached), may_throw) in
        flow.instances.iter_mut().zip(is_reached).zip(may_throw)
    {
        for (at, step) in instance.steps.iter_mut().enumerate() {
            step.is_reached = is_reached[at];
            step.throws_out &= may_throw[at];
            step.handlers.retain(|_| may_throw[at]);
        }
    }
    note_callers(flow);
}
