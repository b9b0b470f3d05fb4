//! Turns the lines of a typestate into its table.

use indexmap::IndexMap;

use super::{Event, Moment, State, Typestate};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, duplicate, quoted};
use crate::base::source::Span;
use crate::syntax::ast::Name;
use crate::syntax::claims::{self, Line, Protocol};

/// Of states, and of events.
const MOST: usize = State::MAX as usize;

/// `known` has those that come before it, the standard ones first.
pub(in crate::property) fn check(
    written: &claims::Typestate,
    doc: Option<&str>,
    known: &[&Typestate],
    diagnostics: &mut Diagnostics,
) -> Result<Typestate, Diagnostic> {
    let mut typestate = match &written.protocol {
        Protocol::Named(name) => named(name, known)?,
        Protocol::Lines(lines) => tabulate(&written.name, lines, diagnostics)?,
    };
    (typestate.name, typestate.doc) =
        (written.name.clone(), doc.map(str::to_owned).or(typestate.doc));
    if !written.classes.is_empty() {
        typestate.classes.clone_from(&written.classes);
    }
    match typestate.classes.is_empty() {
        true => Err(lacking(&typestate.name, "class", "add `for CLASS` after its name")),
        false => Ok(typestate),
    }
}

fn named(name: &Name, known: &[&Typestate]) -> Result<Typestate, Diagnostic> {
    if let Some(&found) = known.iter().rfind(|typestate| typestate.name.text == name.text) {
        return Ok(found.clone());
    }
    let message = format!("there is no typestate {}", quoted(&name.text));
    let error = Diagnostic::new(Code::UnknownName, message).at(name.span, "not defined above");
    let names = known.iter().map(|typestate| &*typestate.name.text);
    Err(error.suggest(&name.text, names, "`basl library` lists the standard ones"))
}

fn lacking(name: &Name, what: &str, help: &str) -> Diagnostic {
    Diagnostic::new(Code::MissingPart, format!("{} has no {what}", quoted(&name.text)))
        .at(name.span, "this typestate")
        .help(help)
}

fn event(written: &claims::Event) -> Result<Event, Diagnostic> {
    let refusal = |message: &str, span, help: &str| {
        Err(Diagnostic::new(Code::Syntax, message).at(span, "here").help(help))
    };
    let Name { text, span } = &written.method;
    let (class, name) =
        text.rsplit_once('.').map_or((None, &**text), |(class, name)| (Some(class), name));
    let is_constructor = name == Event::CONSTRUCTOR;
    if class.is_some() && !is_constructor {
        return refusal("only `new` can follow a class", *span, &format!("write {}", quoted(name)));
    }
    let moment = match &written.result {
        None => Moment::Call,
        Some(Name { span, .. }) if is_constructor => {
            return refusal("a constructor has no result", *span, "leave it out, with its `=`");
        }
        Some(result) if result.text == "_" => Moment::Return(None),
        Some(Name { text, span }) => match text.parse() {
            Ok(value) => Moment::Return(Some(value)),
            Err(_) => return refusal("this is no result", *span, "write `true`, `false` or `_`"),
        },
    };
    let texts = |all: &Vec<Name>| all.iter().map(|parameter| parameter.text.clone()).collect();
    Ok(Event {
        method: Name { text: name.to_owned(), span: *span },
        class: class.map(str::to_owned),
        parameters: written.parameters.as_ref().map(texts),
        moment,
    })
}

fn start<'a>(name: &Name, lines: &'a [Line]) -> Result<&'a Name, Diagnostic> {
    let start = |line: &'a Line| if let Line::Start(state) = line { Some(state) } else { None };
    let mut all = lines.iter().filter_map(start);
    match (all.next(), all.next()) {
        (Some(only), None) => Ok(only),
        (Some(first), Some(again)) => {
            Err(duplicate("`start`", again.span, first.span).help("keep one of them"))
        }
        (None, _) => Err(lacking(name, "`start`", "add `start STATE;`, the state of a new object")),
    }
}

fn tabulate(
    name: &Name,
    lines: &[Line],
    diagnostics: &mut Diagnostics,
) -> Result<Typestate, Diagnostic> {
    let start = start(name, lines)?;
    let (mut states, mut events) = (IndexMap::from([(&*start.text, start.span)]), IndexMap::new());
    // By the source, unless that is `_`, and the event.
    let mut written = IndexMap::<(Option<usize>, String), (usize, Span)>::new();
    for line in lines {
        let Line::Transition { sources, events: labels, target } = line else { continue };
        let mut numbers = Vec::new();
        for state in sources.iter().chain([target]) {
            let entry = states.entry(&state.text);
            numbers.push(entry.index());
            entry.or_insert(state.span);
        }
        let labels = labels.iter().map(event).collect::<Result<Vec<_>, _>>()?;
        labels
            .iter()
            .for_each(|label| _ = events.entry(label.to_string()).or_insert(label.clone()));
        if states.len().max(events.len()) > MOST {
            let message = format!("a typestate has more than {MOST} states or events");
            let error = Diagnostic::new(Code::PastLimit, message).at(target.span, "passed here");
            return Err(error.help("split it into several"));
        }
        let target = numbers.pop().expect("it comes last");
        let any = numbers.is_empty().then_some(None);
        for source in numbers.into_iter().map(Some).chain(any) {
            for label in &labels {
                let (text, span) = (label.to_string(), label.method.span);
                if let Some((_, first)) = written.insert((source, text.clone()), (target, span)) {
                    let source =
                        source.and_then(|at| states.get_index(at)).map_or("_", |(state, _)| state);
                    let what =
                        format!("the transition from {} by {}", quoted(source), quoted(&text));
                    return Err(duplicate(&what, span, first).help("keep one of them"));
                }
            }
        }
    }
    if events.is_empty() {
        return Err(lacking(name, "transition", "add `STATE -[method]-> STATE;`"));
    }
    let target = |state: usize, event: &Event| {
        if states.get_index_of(Typestate::LOST) == Some(state) {
            return Some(state as State);
        }
        let mut keys = [Some(state), None].into_iter().flat_map(|source| {
            event.generalisations().map(move |wider| (source, wider.to_string()))
        });
        keys.find_map(|key| written.get(&key)).map(|&(target, _)| target as State)
    };
    let row = |state| events.values().map(|event| target(state, event)).collect();
    let typestate = Typestate {
        name: name.clone(),
        doc: None,
        classes: Vec::new(),
        accepting: accepting(lines, &states)?,
        table: (0..states.len()).map(row).collect(),
        states: states.keys().map(|&state| state.to_owned()).collect(),
        events: events.into_values().collect(),
    };
    warn_of_unreachable(&typestate, &states, diagnostics);
    Ok(typestate)
}

fn accepting(lines: &[Line], states: &IndexMap<&str, Span>) -> Result<Vec<State>, Diagnostic> {
    let names =
        lines.iter().flat_map(|line| if let Line::Accept(all) = line { &all[..] } else { &[] });
    let number = |name: &Name| {
        states.get_index_of(&*name.text).map(|at| at as State).ok_or_else(|| {
            Diagnostic::new(Code::UnknownName, format!("there is no state {}", quoted(&name.text)))
                .at(name.span, "in no transition")
                .suggest(&name.text, states.keys().copied(), "add a transition that leads to it")
        })
    };
    let mut all = names.map(number).collect::<Result<Vec<_>, _>>()?;
    all.sort_unstable();
    all.dedup();
    Ok(all)
}

/// States are declared by their use, so this is how a misspelt one shows.
fn warn_of_unreachable(
    typestate: &Typestate,
    states: &IndexMap<&str, Span>,
    diagnostics: &mut Diagnostics,
) {
    let reached =
        typestate.closure(vec![Typestate::START], &Vec::from_iter(0..typestate.events.len()));
    for (state, (name, &span)) in typestate.all_states().zip(states) {
        if !reached.contains(&state) && *name != Typestate::LOST {
            let message = format!("no object can get to the state {}", quoted(name));
            let others = reached.iter().map(|&at| &*typestate.states[usize::from(at)]);
            let warning =
                Diagnostic::new(Code::UnreachableState, message).at(span, "never reached");
            diagnostics.push(warning.suggest(name, others, "add a transition that leads to it"));
        }
    }
}
