//! Generates a typestate: enums of its states and its events, and the table between them.

use heck::ToUpperCamelCase;

use super::{data, docs, names};
use crate::codegen::namespace::Namespace;
use crate::codegen::template::Holes;
use crate::property::{State, Typestate};

/// The variants of an enum with these names in the source, and the holes that list them.
fn enumeration(sort: &str, written: &[String], wanted: &[String]) -> (Vec<String>, [String; 3]) {
    let variants = names::variants(wanted);
    let declare = |(variant, name)| {
        format!(
            "{}    {variant},\n",
            docs::comment(Some(&format!("The {sort} `{name}`.")), "", "    ")
        )
    };
    let paths: Vec<_> = variants.iter().map(|own| format!("Self::{own}")).collect();
    let literals: Vec<_> = written.iter().map(|own| format!("{own:?}")).collect();
    let declared = variants.iter().zip(written).map(declare).collect();
    (paths.clone(), [declared, data::list(&paths), data::list(&literals)])
}

pub(super) fn generate(own: &Typestate, types: &mut Namespace) -> String {
    let name = types.claim(&names::type_name(&own.name.text));
    let mut companion = |suffix| types.claim(&format!("{}{suffix}", name.trim_end_matches('_')));
    let written: Vec<_> = own.events.iter().map(ToString::to_string).collect();
    let wanted: Vec<_> = written
        .iter()
        .map(|event| event.replace("[]", " array").replace("= _", "returns").to_upper_camel_case())
        .collect();
    let variant = |state: &String| {
        if state == Typestate::LOST { "Unknown".to_owned() } else { state.clone() }
    };
    let variants: Vec<_> = own.states.iter().map(variant).collect();
    let (paths, [states, all_states, state_names]) = enumeration("state", &own.states, &variants);
    let (_, [events, all_events, event_names]) = enumeration("event", &written, &wanted);
    let cell = |target: &Option<State>| {
        target.map_or("None".to_owned(), |at| format!("Some({})", paths[usize::from(at)]))
    };
    let row =
        |all: &Vec<_>| format!("        [{}],\n", Vec::from_iter(all.iter().map(cell)).join(", "));
    let accepting: Vec<_> = own.all_states().map(|state| own.accepts(state).to_string()).collect();
    let doc = own.doc.as_deref().map(|doc| docs::comment(Some(doc), "", "") + "///\n");
    Holes::default()
        .with("Event", companion("Event"))
        .with("Violation", companion("Violation"))
        .with("State", &name)
        .with("doc", doc.unwrap_or_default())
        .with("states", states)
        .with("stateCount", own.states.len())
        .with("allStates", all_states)
        .with("stateNames", state_names)
        .with("events", events)
        .with("eventCount", own.events.len())
        .with("allEvents", all_events)
        .with("eventNames", event_names)
        .with("start", &paths[usize::from(Typestate::START)])
        .with("rows", own.table.iter().map(row).collect::<String>())
        .with("accepting", data::list(&accepting))
        .fill(include_str!("templates/typestate.rs.in"))
}
