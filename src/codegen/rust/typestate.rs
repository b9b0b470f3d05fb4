//! Generates a typestate: enums of its states and its events, and the table between them.

use heck::ToUpperCamelCase;

use super::{data, docs, names};
use crate::codegen::namespace::Namespace;
use crate::codegen::template::Holes;
use crate::property::{State, Typestate};

/// The texts that declare an enum and list its values.
struct Enumeration {
    paths: Vec<String>,
    declarations: String,
    names: String,
}

/// `written` are the names in the source, and `wanted` those to make the variants from.
fn enumeration(sort: &str, written: &[String], wanted: &[String]) -> Enumeration {
    let variants = names::variants(wanted);
    let declare = |(variant, name)| {
        let doc = docs::comment(Some(&format!("The {sort} `{name}`.")), "", "    ");
        format!("{doc}    {variant},\n")
    };
    Enumeration {
        paths: variants.iter().map(|variant| format!("Self::{variant}")).collect(),
        declarations: variants.iter().zip(written).map(declare).collect(),
        names: data::list(&Vec::from_iter(written.iter().map(|name| format!("{name:?}")))),
    }
}

pub(super) fn generate(typestate: &Typestate, types: &mut Namespace) -> String {
    let name = types.claim(&names::type_name(&typestate.name.text));
    let mut companion = |suffix| types.claim(&format!("{}{suffix}", name.trim_end_matches('_')));
    let written: Vec<_> = typestate.events.iter().map(ToString::to_string).collect();
    let wanted: Vec<_> = written
        .iter()
        .map(|event| event.replace("[]", " array").replace("= _", "returns").to_upper_camel_case())
        .collect();
    let variant = |state: &String| {
        if state == Typestate::LOST { "Unknown".to_owned() } else { state.clone() }
    };
    let variants: Vec<_> = typestate.states.iter().map(variant).collect();
    let states = enumeration("state", &typestate.states, &variants);
    let events = enumeration("event", &written, &wanted);
    let cell = |target: &Option<State>| {
        target.map_or("None".to_owned(), |at| format!("Some({})", states.paths[usize::from(at)]))
    };
    let row =
        |all: &Vec<_>| format!("        [{}],\n", Vec::from_iter(all.iter().map(cell)).join(", "));
    let accepting: Vec<_> =
        typestate.all_states().map(|state| typestate.accepts(state).to_string()).collect();

    Holes::default()
        .with("Event", companion("Event"))
        .with("Violation", companion("Violation"))
        .with("State", &name)
        .with("doc", docs::preface(typestate.doc.as_deref()))
        .with("states", &states.declarations)
        .with("stateCount", typestate.states.len())
        .with("allStates", data::list(&states.paths))
        .with("stateNames", &states.names)
        .with("events", &events.declarations)
        .with("eventCount", typestate.events.len())
        .with("allEvents", data::list(&events.paths))
        .with("eventNames", &events.names)
        .with("start", &states.paths[usize::from(Typestate::START)])
        .with("rows", typestate.table.iter().map(row).collect::<String>())
        .with("accepting", data::list(&accepting))
        .fill(include_str!("templates/typestate.rs.in"))
}
