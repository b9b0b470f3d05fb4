//! Grounds the two halves of a handshake, `-[a(x)]->` and `-[~a(y)]->`.
//!
//! Each choice of an action's arguments is a ground action of its own, with two [`Label`]s. So the
//! halves meet only where their arguments are equal, which is how a handshake passes a value. They
//! stay separate rules: an engine pairs them up, as in `engine/space.rs`.

use fixedbitset::FixedBitSet;

use super::{Grounded, Grounder};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::spad::system::{Label, System};
use crate::spad::typed::{self, Typed};

impl Grounder<'_> {
    /// The labels that a rule may have, for the present values of its variables.
    pub fn labels(&mut self, label: Option<&typed::Label>) -> Grounded<Vec<Option<Label>>> {
        let Some(label) = label else { return Ok(vec![None]) };
        let actions = self.instances(&label.action, &self.typed.actions, false)?;
        Ok(actions.into_iter().map(|action| Some(Label::new(action, label.is_partner))).collect())
    }
}

pub(super) fn warn_of_missing_partners(
    typed: &Typed,
    system: &System,
    diagnostics: &mut Diagnostics,
) {
    const ADD: &str = "add the other half, or these rules never apply";
    let mut used = FixedBitSet::with_capacity(system.labels());
    used.extend(system.rules.iter().filter_map(|rule| Some(rule.label?.index())));
    let is_used = |action, is_partner| used[Label::new(action, is_partner).index()];
    for family in &typed.actions {
        if family.ids().any(|action| is_used(action, false) && is_used(action, true)) {
            continue;
        }
        let has_half = |is_partner| family.ids().any(|action| is_used(action, is_partner));
        let name = &family.name.text;
        let (label, help) = match (has_half(false), has_half(true)) {
            (false, false) => ("no rule has it".to_owned(), "use it, or delete it"),
            (true, true) => {
                ("its two halves never have the same arguments".to_owned(), "check the arguments")
            }
            (true, false) => (format!("no rule has `~{name}`"), ADD),
            (false, true) => (format!("only `~{name}` has rules"), ADD),
        };
        let message = format!("the action {} has no partner", quoted(name));
        diagnostics
            .push(Diagnostic::new(Code::NoPartner, message).at(family.name.span, label).help(help));
    }
}

#[cfg(test)]
mod tests {
    use crate::spad::ground::ground_text;

    #[test]
    fn each_value_that_is_passed_has_an_action_of_its_own() {
        let (system, diagnostics) = ground_text(
            "action put(0..2); process Sender(0..1), Cell(0..2); init Sender(_) || Cell(0);
             Sender(n) -[put(n + 1)]-> 0; Cell(0) -[~put(n)]-> Cell(n) when n != 1;",
        );
        let labels: Vec<_> = system.rules.iter().map(|rule| rule.label.unwrap()).collect();
        let spelt: Vec<_> = labels.iter().map(|&label| system.spell_label(label)).collect();
        assert_eq!(spelt, ["put(1)", "put(2)", "~put(0)", "~put(2)"]);
        assert_eq!(labels[1].partner(), labels[3]);
        assert_eq!(diagnostics.tally(), [0, 0]);
    }
}
