//! A typestate: the order in which the methods of each object of some classes may be called.

mod check;

pub(super) use check::check;

use crate::syntax::ast::Name;

/// A position in [`Typestate::states`].
pub(crate) type State = u8;

#[derive(Clone, Debug)]
pub(crate) struct Typestate {
    pub name: Name,
    pub doc: Option<String>,
    pub classes: Vec<Name>,
    /// The one in which an object starts comes first.
    pub states: Vec<String>,
    /// None, if an object may be left in any.
    pub accepting: Vec<State>,
    pub events: Vec<Event>,
    /// By state, and then by event.
    pub table: Vec<Vec<Option<State>>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub method: Name,
    /// As they are written, if only one overload is meant.
    pub parameters: Option<Vec<String>>,
}

impl Event {
    pub const CONSTRUCTOR: &str = "new";

    pub fn is_constructor(&self) -> bool {
        self.method.text == Self::CONSTRUCTOR
    }

    /// The parameters' types are given by their full, dotted names.
    pub fn fits(&self, method: &str, parameters: &[String]) -> bool {
        let names = |(written, full): (&String, &String)| {
            full.strip_suffix(written).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        let fit =
            |own: &Vec<_>| own.len() == parameters.len() && own.iter().zip(parameters).all(names);
        self.method.text == method && self.parameters.as_ref().is_none_or(fit)
    }
}

impl std::fmt::Display for Event {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.method.text)?;
        self.parameters.iter().try_for_each(|all| write!(f, "({})", all.join(", ")))
    }
}

impl Typestate {
    pub const START: State = 0;

    pub fn next(&self, state: State, event: usize) -> Option<State> {
        self.table[usize::from(state)][event]
    }

    pub fn seeks_leaks(&self) -> bool {
        !self.accepting.is_empty()
    }

    pub fn accepts(&self, state: State) -> bool {
        !self.seeks_leaks() || self.accepting.contains(&state)
    }

    pub fn all_states(&self) -> impl Iterator<Item = State> + use<> {
        0..self.states.len() as State
    }

    /// The event that a call is. One that names its overload comes first.
    pub fn event(&self, method: &str, parameters: &[String]) -> Option<usize> {
        let fitting = (0..self.events.len()).filter(|&at| self.events[at].fits(method, parameters));
        fitting.min_by_key(|&at| self.events[at].parameters.is_none())
    }

    /// These states, and all to which any number of these events lead from them.
    pub fn closure(&self, mut states: Vec<State>, events: &[usize]) -> Vec<State> {
        let mut next = 0;
        while let Some(&state) = states.get(next) {
            next += 1;
            for target in events.iter().filter_map(|&event| self.next(state, event)) {
                states.extend((!states.contains(&target)).then_some(target));
            }
        }
        states
    }

    /// Whether one of these events has no transition from one of these states.
    pub fn refuses(&self, states: &[State], events: &[usize]) -> bool {
        states.iter().any(|&state| events.iter().any(|&event| self.next(state, event).is_none()))
    }
}
