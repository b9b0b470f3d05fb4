//! The part of the page for a typestate: its classes, and its transitions.

use indexmap::IndexMap;

use super::html::{self, code, escaped, row_heading, series};
use crate::property::Typestate;

pub(super) fn body(typestate: &Typestate) -> String {
    let advice =
        "It is well formed. <code>basl verify</code> decides whether a program keeps to it.";
    let mut html = html::status("open", "A rule for programs.", advice);
    let state = |state: u8| &*typestate.states[usize::from(state)];
    let classes = series(typestate.classes.iter().map(|class| code(&class.text)));
    html += &format!(
        "<p>It is for {classes}.</p>\n<p>An object starts in {}",
        code(state(Typestate::START))
    );
    if typestate.seeks_leaks() {
        let accepting = Vec::from_iter(typestate.accepting.iter().map(|&one| code(state(one))));
        html += &format!(", and must end in {}", accepting.join(" or "));
    }
    html += ".</p>\n";
    let rows = typestate.all_states().filter(|&from| !typestate.is_lost(from)).flat_map(|from| {
        let mut by_target = IndexMap::<_, Vec<_>>::new();
        for (position, event) in typestate.events.iter().enumerate() {
            by_target
                .entry(typestate.target(from, position))
                .or_default()
                .push(code(&event.to_string()));
        }
        by_target.into_iter().map(move |(target, events)| {
            let target = match target {
                None => "<td class=\"refused\">not allowed".to_owned(),
                Some(target) if typestate.is_lost(target) => "<td>no longer tracked".to_owned(),
                Some(target) => format!("<td>{}", escaped(state(target))),
            };
            format!("{}<td>{}{target}", row_heading(&escaped(state(from))), events.join(", "))
        })
    });
    html + &html::table("transitions", ["In", "These events", "Lead to"], rows)
}
