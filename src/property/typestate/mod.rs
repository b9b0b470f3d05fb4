//! A typestate (Strom and Yemini, TSE 1986): a finite automaton that gives the order in which the
//! methods of each object of some classes may be called.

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
    /// Of a constructor, as it is written, if only those of one class are meant.
    pub class: Option<String>,
    /// As they are written, if only one overload is meant.
    pub parameters: Option<Vec<String>>,
    pub moment: Moment,
}

/// When in a call an event happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    Call,
    /// With this result, or with any.
    Return(Option<bool>),
}

/// A method as a class file has it. Types are given by their full, dotted names.
pub(crate) struct Signature<'a> {
    pub class: String,
    pub method: &'a str,
    pub parameters: Vec<String>,
    pub result: String,
}

impl Event {
    pub const CONSTRUCTOR: &str = "new";

    pub fn is_constructor(&self) -> bool {
        self.method.text == Self::CONSTRUCTOR
    }

    pub fn fits(&self, called: &Signature) -> bool {
        let names = |(written, full): (&String, &String)| {
            full.strip_suffix(written).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        let fit = |written: &Vec<_>| {
            written.len() == called.parameters.len()
                && written.iter().zip(&called.parameters).all(names)
        };
        let can_happen = match self.moment {
            Moment::Call => true,
            Moment::Return(result) => {
                called.result == "boolean" || called.result == "void" && result.is_none()
            }
        };
        self.method.text == called.method
            && can_happen
            && self.class.as_ref().is_none_or(|class| names((class, &called.class)))
            && self.parameters.as_ref().is_none_or(fit)
    }

    /// Itself, and then the events that name more calls, in the order in which they count.
    fn generalisations(&self) -> impl Iterator<Item = Self> {
        let any_result =
            if self.moment == Moment::Call { Moment::Call } else { Moment::Return(None) };
        [self.parameters.clone(), None].into_iter().flat_map(move |parameters| {
            [(self.class.clone(), self.moment), (None, any_result)].map(|(class, moment)| Self {
                method: self.method.clone(),
                class,
                parameters: parameters.clone(),
                moment,
            })
        })
    }
}

impl std::fmt::Display for Event {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.class.iter().try_for_each(|class| write!(f, "{class}."))?;
        f.write_str(&self.method.text)?;
        self.parameters.iter().try_for_each(|all| write!(f, "({})", all.join(", ")))?;
        match self.moment {
            Moment::Call => Ok(()),
            Moment::Return(None) => f.write_str(" = _"),
            Moment::Return(Some(result)) => write!(f, " = {result}"),
        }
    }
}

impl Typestate {
    pub const START: State = 0;

    /// The name of the state of an object of which nothing is known any more.
    pub const LOST: &str = "_";

    pub fn target(&self, state: State, event: usize) -> Option<State> {
        self.table[usize::from(state)][event]
    }

    pub fn is_lost(&self, state: State) -> bool {
        self.states[usize::from(state)] == Self::LOST
    }

    /// The target, if the event is sure to be harmless.
    pub fn next(&self, state: State, event: usize) -> Option<State> {
        self.target(state, event).filter(|&target| !self.is_lost(target))
    }

    pub fn seeks_leaks(&self) -> bool {
        !self.accepting.is_empty()
    }

    pub fn accepts(&self, state: State) -> bool {
        !self.seeks_leaks() || self.is_lost(state) || self.accepting.contains(&state)
    }

    pub fn all_states(&self) -> impl Iterator<Item = State> + use<> {
        0..self.states.len() as State
    }

    /// The event that a call is at a moment. One that names its overload comes first.
    pub fn event(&self, called: &Signature, moment: Moment) -> Option<usize> {
        let is_then = |event: &Event| {
            event.moment == moment || moment != Moment::Call && event.moment == Moment::Return(None)
        };
        let all = self.events.iter().enumerate();
        let fitting = all.filter(|(_, event)| is_then(event) && event.fits(called));
        let vagueness = |event: &Event| {
            (event.parameters.is_none(), event.class.is_none(), event.moment != moment)
        };
        fitting.min_by_key(|(_, event)| vagueness(event)).map(|(at, _)| at)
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
