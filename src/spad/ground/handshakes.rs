//! Grounds the two halves of a handshake, `-[a(x)]->` and `-[~a(y)]->`, or of a broadcast.
//!
//! Each choice of an action's arguments is a ground action of its own. So the halves meet only where
//! their arguments are equal, which is how they pass a value. They stay separate rules: an engine
//! pairs them up, as in `engine/steps.rs`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Grounded, Grounder};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::spad::Interner;
use crate::spad::system::{Label, Role, System};
use crate::spad::typed::{self, Typed};
use crate::syntax::rewrite::Half;

fn role(half: Half, action: u32) -> Role {
    match half {
        Half::Plain | Half::Partner => Role::Half(Label::new(action, half == Half::Partner)),
        Half::Send => Role::Send(action),
        Half::Receive => Role::Receive(action),
    }
}

impl Grounder<'_> {
    /// The roles that a rule may have, for the present values of its variables.
    pub fn roles(&mut self, label: Option<&typed::Label>) -> Grounded<Vec<Role>> {
        let Some(label) = label else { return Ok(vec![Role::Alone]) };
        let actions = self.instances(&label.action, &self.typed.actions, false)?;
        Ok(actions.into_iter().map(|action| role(label.half, action)).collect())
    }
}

/// Refuses a handshake whose halves would both assign one variable.
pub(super) fn check_assignments(
    typed: &Typed,
    system: &System,
    instances: &[Interner<usize>],
) -> Result<(), Diagnostic> {
    let mut assigned = FxHashMap::default();
    for (rule, instances) in typed.rules.iter().zip(instances) {
        for &typed::Assignment { variable, span, .. } in &rule.assignments {
            for label in instances.iter().filter_map(|&id| system.rules[id].role.label()) {
                assigned.insert((label, variable), span);
                if let Some(&other) = assigned.get(&(label.partner(), variable)) {
                    let name = quoted(&system.variables[variable].name);
                    let message = format!("both halves of a handshake assign {name}");
                    return Err(Diagnostic::new(Code::Duplicate, message)
                        .at(span, "assigned here")
                        .at(other, "and here, in the same step")
                        .help("assign it in one of them"));
                }
            }
        }
    }
    Ok(())
}

pub(super) fn warn_of_missing_partners(
    typed: &Typed,
    system: &System,
    diagnostics: &mut Diagnostics,
) {
    const ADD: &str = "add the other half, or these rules never apply";
    let used: FxHashSet<_> = system.rules.iter().map(|rule| rule.role).collect();
    for family in &typed.actions {
        let is_used = |action, half| used.contains(&role(half, action));
        let has = |half| family.ids().any(|action| is_used(action, half));
        let name = &family.name.text;
        let mut warn = |label: String, help| {
            let message = format!("the action {} has no partner", quoted(name));
            let warning = Diagnostic::new(Code::NoPartner, message).at(family.name.span, label);
            diagnostics.push(warning.help(help));
        };
        let apart = |first, second| {
            !family.ids().any(|action| is_used(action, first) && is_used(action, second))
        };
        let pairs = [(Half::Plain, Half::Partner), (Half::Send, Half::Receive)];
        if !pairs.iter().any(|&(first, second)| has(first) || has(second)) {
            warn("no rule has it".to_owned(), "use it, or delete it");
        }
        for (first, second) in pairs.into_iter().filter(|&(first, second)| apart(first, second)) {
            let sign = if second == Half::Partner { '~' } else { '?' };
            match (has(first), has(second)) {
                (false, false) => {}
                (true, true) => warn(
                    "its two halves never have the same arguments".to_owned(),
                    "check the arguments",
                ),
                (true, false) if first == Half::Send => {
                    warn(format!("no rule has `?{name}`"), "add one, or the sender moves alone")
                }
                (true, false) => warn(format!("no rule has `~{name}`"), ADD),
                (false, true) => warn(format!("only `{sign}{name}` has rules"), ADD),
            }
        }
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
        let labels: Vec<_> = system.rules.iter().map(|rule| rule.role.label().unwrap()).collect();
        let spelt: Vec<_> = labels.iter().map(|&label| system.spell_label(label)).collect();
        assert_eq!(spelt, ["put(1)", "put(2)", "~put(0)", "~put(2)"]);
        assert_eq!(labels[1].partner(), labels[3]);
        assert_eq!(diagnostics.tally(), [0, 0]);
    }
}
