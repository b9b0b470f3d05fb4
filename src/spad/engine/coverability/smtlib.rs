//! Writes the net, an invariant and its proof obligations in SMT-LIB, for another solver to check.
//!
//! The obligations go forwards, from a marking to the next, unlike those that `certify` checks.

use std::fmt::Write as _;

use super::certify::Certificate;
use super::net::Transition;
use super::shape::shape;
use super::wording::Wording;
use super::{Cube, Net, PlaceId, Targets};
use crate::spad::{Bound, Linear};

fn number(value: impl Into<i128>) -> String {
    let value = value.into();
    if value < 0 { format!("(- {})", -value) } else { value.to_string() }
}

fn joined(operator: &str, none: &str, parts: impl IntoIterator<Item = String>) -> String {
    let mut parts = Vec::from_iter(parts);
    match parts.len() {
        0 => none.to_owned(),
        1 => parts.remove(0),
        _ => format!("({operator} {})", parts.join(" ")),
    }
}

fn all(parts: impl IntoIterator<Item = String>) -> String {
    joined("and", "true", parts)
}

fn sum(sum: &Linear, constant: i128, net: &Net) -> String {
    let term = |(place, factor)| {
        if factor == 1 { format!("x{place}") } else { format!("(* {} x{place})", number(factor)) }
    };
    let terms = sum.iter().filter(|&(place, _)| net.is_ever_marked(place)).map(term);
    joined("+", "0", terms.chain((constant != 0).then(|| number(constant))))
}

fn bound(bound: &Bound, net: &Net) -> String {
    format!("(>= {} {})", sum(&bound.sum, 0, net), number(bound.least))
}

fn cube(cube: &Cube, net: &Net) -> String {
    all(cube.as_bounds().iter().map(|one| bound(one, net)))
}

/// A place's tokens after a firing, if they may differ.
fn after(place: PlaceId, fired: &Transition, net: &Net) -> Option<String> {
    let unmoved = Linear::of(place);
    let sources = net.sources(fired, place).unwrap_or(&unmoved);
    let constant = i128::from(fired.gives.get(place)) - sources.dot(&fired.takes);
    (*sources != unmoved || constant != 0).then(|| sum(sources, constant, net))
}

pub(super) fn script(
    certificate: &Certificate,
    net: &Net,
    targets: &Targets,
    wording: &Wording,
) -> String {
    let Certificate { bounds, congruences, cubes, .. } = certificate;
    let mut text = String::from("(push 1)\n; What is counted.\n");
    for place in net.live_places() {
        let _ = writeln!(
            text,
            "(declare-const x{place} Int) (assert (>= x{place} 0)) ; {}",
            wording.counter(place)
        );
    }
    let of_cubes: Vec<_> = cubes.iter().flat_map(Cube::as_bounds).collect();
    let sums = bounds
        .iter()
        .chain(&of_cubes)
        .map(|one| &one.sum)
        .chain(congruences.iter().map(|kept| &kept.sum));
    let places: Vec<_> =
        net.live_part(&Linear::sum(sums.flat_map(Linear::indices))).indices().collect();
    let parameters: Vec<_> = places.iter().map(|place| format!("(x{place} Int)")).collect();
    let remainders = congruences.iter().map(|kept| {
        format!(
            "(= (mod {} {}) {})",
            sum(&kept.sum, 0, net),
            kept.modulus,
            kept.remainder(&net.start)
        )
    });
    let clauses = bounds.iter().map(|one| bound(one, net)).chain(remainders);
    let clauses =
        clauses.chain(cubes.iter().map(|excluded| format!("(not {})", cube(excluded, net))));
    let body = all(clauses.map(|clause| format!("\n  {clause}")));
    let _ = writeln!(text, "(define-fun invariant ({}) Bool {body})", parameters.join(" "));
    let invariant = |value: &dyn Fn(PlaceId) -> String| {
        let arguments: String = places.iter().map(|&place| format!(" {}", value(place))).collect();
        if places.is_empty() { "invariant".to_owned() } else { format!("(invariant{arguments})") }
    };
    let check = |text: &mut String, fault: String| {
        _ = writeln!(text, "(push 1) (assert {fault}) (check-sat) (pop 1)")
    };
    text += "; It holds at first.\n";
    check(&mut text, format!("(not {})", invariant(&|place| number(net.start.get(place)))));
    text += "; From here on it is assumed, with what is true of any term: it is a finite tree, and a variable has one value.\n";
    let _ = writeln!(text, "(assert {})", invariant(&|place| format!("x{place}")));
    for clause in shape(net) {
        let _ = writeln!(
            text,
            "(assert {})",
            joined("or", "false", clause.iter().map(|one| bound(one, net)))
        );
    }
    text += "; Each step that changes one of its counters keeps it.\n";
    for fired in net
        .transitions
        .iter()
        .filter(|fired| places.iter().any(|&place| after(place, fired, net).is_some()))
    {
        let guards = fired.takes.iter().map(|(place, count)| format!("(>= x{place} {count})"));
        let guards = guards.chain(fired.bounds.iter().map(|one| bound(one, net)));
        let next =
            invariant(&|place| after(place, fired, net).unwrap_or_else(|| format!("x{place}")));
        check(&mut text, all(guards.chain([format!("(not {next})")])));
    }
    text += "; It excludes the bad set.\n";
    targets.cubes.iter().for_each(|target| check(&mut text, cube(target, net)));
    for target in &targets.stuck {
        let holds = |condition: &Vec<usize>| {
            all(condition.iter().map(|&id| bound(&targets.conditions.bounds[id], net)))
        };
        let disabled =
            targets.conditions.all.iter().map(|condition| format!("(not {})", holds(condition)));
        check(&mut text, all([cube(target, net)].into_iter().chain(disabled)));
    }
    text + "(pop 1)\n"
}
