//! The summaries of the methods of the JDK's collections.

use super::elements::{Equality, Store};
use super::steps::{Signature, look_up, number_of, token_of};
use super::{Species, builder::Builder};
use crate::abstraction::{Exit, Outcome};
use crate::program::bir::{Builtin, Kind, Op, Operand, ProcId, Scalar, Test, TypeId};
use crate::program::flow::{Flow, Object};
use crate::program::reduce::body::Body;

/// How a class keeps threads apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guarding {
    None,
    Monitor,
    Atomic,
    /// Atomic, but for the methods that visit every element.
    LockFree,
}

impl Guarding {
    /// None for a class that the models do not describe.
    pub fn of(class: &str) -> Option<Self> {
        Some(match class.strip_prefix("java.util.")? {
            "ArrayList" | "LinkedList" | "ArrayDeque" | "HashSet" | "LinkedHashSet" => Self::None,
            "Vector" | "Stack" => Self::Monitor,
            "concurrent.LinkedBlockingQueue" => Self::Atomic,
            "concurrent.ConcurrentLinkedQueue" => Self::LockFree,
            _ => return None,
        })
    }
}

/// What a method does where its model throws.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Failing {
    AsModelled,
    Throws(&'static str),
    GivesNull,
    Waits,
}

const UNGUARDED: &str = "two threads use a collection at once that is not made for it, which its abstraction cannot follow; guard it with a lock, or pass `--no-abstract` to see what happens";
const WALKED: &str = "a lock-free queue is used while another thread visits its elements, which its abstraction cannot follow; do not bind it";

const LACKING: Failing = Failing::Throws("NoSuchElementException");

/// The model's methods that may stand for one of Java's, the best first. The order of the elements
/// is not known, so any end is as good as index zero.
fn meaning(
    class: &str,
    name: &str,
    operands: &[Kind],
) -> Option<(&'static [&'static str], Failing)> {
    use Kind::{Int, Ref};
    let (looks, takes) = (&["element", "get"][..], &["removeHead", "removeAt"][..]);
    let own: &[_] = match (name, operands) {
        ("size", []) => &["size"],
        ("isEmpty" | "empty", []) => &["isEmpty"],
        ("clear" | "removeAllElements", []) => &["clear"],
        ("contains", [Ref]) => &["contains"],
        ("indexOf", [Ref]) => &["indexOf"],
        ("remove" | "removeElement", [Ref]) => &["remove"],
        (
            "add" | "addElement" | "addFirst" | "addLast" | "offer" | "offerFirst" | "offerLast"
            | "push" | "put",
            [Ref],
        ) => &["add"],
        ("add", [Int, Ref]) => &["addAt"],
        ("get" | "elementAt", [Int]) => &["get"],
        ("set", [Int, Ref]) => &["set"],
        ("remove" | "removeElementAt", [Int]) => &["removeAt"],
        ("peek", []) if class.ends_with("Stack") => {
            return Some((looks, Failing::Throws("EmptyStackException")));
        }
        ("pop", []) if class.ends_with("Stack") => {
            return Some((takes, Failing::Throws("EmptyStackException")));
        }
        ("element" | "getFirst" | "getLast" | "firstElement" | "lastElement", []) => {
            return Some((looks, LACKING));
        }
        ("remove" | "removeFirst" | "removeLast" | "pop", []) => return Some((takes, LACKING)),
        ("peek" | "peekFirst" | "peekLast", []) => return Some((looks, Failing::GivesNull)),
        ("poll" | "pollFirst" | "pollLast", []) => return Some((takes, Failing::GivesNull)),
        ("take", []) => return Some((takes, Failing::Waits)),
        _ => return None,
    };
    Some((own, Failing::AsModelled))
}

/// The objects that the collections' methods are given.
fn elements(flow: &Flow, species: &Species) -> Vec<Object> {
    let is_call = |own: &_| {
        matches!(flow.command(*own).op, Op::Call(_) | Op::Dispatch(_))
            && flow.command(*own).operands.len() > 1
    };
    let calls = flow
        .sites()
        .filter(is_call)
        .filter(|&own| flow.referents(own, 0).iter().any(|own| species.objects.contains(own)));
    // The class's own methods pass themselves their parts.
    let prefix = format!("{}.", flow.model[species.class].name);
    let outer =
        calls.filter(|own| !flow.model[flow.instances[own.instance].id].name.starts_with(&prefix));
    outer.flat_map(|own| flow.referents(own, flow.command(own).operands.len() - 1)).collect()
}

/// The procedures by which an object's class takes the place of `Object`'s `equals` and `hashCode`.
fn overrides<'m>(
    flow: &Flow<'m>,
    object: Object,
) -> impl Iterator<Item = &'m crate::program::bir::Procedure> {
    let (model, ty) = (flow.model, flow.objects[object as usize].0);
    let is_one = |name: &str| {
        name.split('#')
            .next()
            .is_some_and(|own| own.ends_with(".equals") || own.ends_with(".hashCode"))
    };
    let cases =
        model.methods.iter().filter(move |own| is_one(&own.name)).flat_map(|own| &own.cases);
    cases
        .filter(move |own| own.0 == ty)
        .map(|own| &model[own.1])
        .filter(|own| !own.name.starts_with("java.lang.Object."))
}

/// None for a method that the model lacks. One object of the class `blurred` may stand for many.
pub(super) fn summary(
    builder: &mut Builder,
    flow: &Flow,
    (species, store): (&Species, &Store),
    blurred: Option<TypeId>,
    name: &str,
    (parameters, result): &Signature,
) -> Option<ProcId> {
    let (class, this) = (&flow.model[species.class].name, Body::parameter(0));
    let (guarding, mut body) = (Guarding::of(class)?, Body::blank(parameters, *result));
    let full_name = format!("{}.{name}", builder.model()[species.ty].name);
    if name == "<init>" {
        // A capacity is only a hint, unless the queue blocks.
        (parameters.len() == 1 || parameters[1..] == [Kind::Int] && guarding != Guarding::Atomic)
            .then_some(())?;
        if parameters.len() > 1 {
            let is_valid = body.branch(Body::parameter(1), Test::Ge, Operand::Int(0));
            body.any_of(&[]);
            body.place(is_valid);
        }
        body.help(
            None,
            Op::Put(species.token),
            &[this, Operand::Int(species.table.default as i32)],
        );
        body.help(None, Op::Return, &[]);
        return Some(builder.wrapped(&full_name, body, |_, _| {}));
    }
    let (names, failing) = meaning(class, name, &parameters[1..])?;
    let can_be_interrupted =
        flow.model.procedures.iter().any(|own| own.name == "java.lang.Thread.interrupt");
    (!can_be_interrupted || !["put", "take"].contains(&name)).then_some(())?;
    let table = names
        .iter()
        .find_map(|name| species.table.operations.iter().find(|own| own.operation.name == *name))?;
    let (operation, elements) = (&table.operation, elements(flow, species));
    let (method, classifier) = (operation.method()?, &species.table.domain.classifier);
    let needed =
        classifier.nodes.needed_by(&Vec::from_iter(classifier.arms.iter().map(|own| own.guard)));
    let equality = Equality {
        is_tracked: elements.iter().all(|&own| Some(flow.objects[own as usize].0) != blurred)
            && classifier
                .nodes
                .iter()
                .zip(needed)
                .any(|own| own.1 && *own.0.0 == crate::logic::concrete::Node::Variable(1)),
        is_identity: elements.iter().all(|&own| flow.objects[own as usize].1)
            || elements.iter().all(|&own| overrides(flow, own).next().is_none()),
    };
    let stores = ["add", "addAt", "set"].contains(&&*operation.name);
    let compares = parameters[1..].contains(&Kind::Ref) && (!stores || class.ends_with("Set"));
    let is_plain = |own: &crate::program::bir::Procedure| {
        own.file.is_none() && own.name.starts_with("java.lang.")
    };
    if compares && !elements.iter().flat_map(|&own| overrides(flow, own)).all(is_plain) {
        body.doubt("a collection that is bound to an abstraction would call its elements' own `equals`; do not bind it");
    }
    let mut tokens = vec![body.compute(Scalar::Int, Op::Get(species.token), &[this])];
    for (at, domain) in operation.operands.iter().enumerate().skip(1) {
        tokens.push(match parameters.get(at) {
            Some(Kind::Ref) => store.token_of(&mut body, Body::parameter(at), equality),
            Some(_) => token_of(&mut body, domain, Body::parameter(at)),
            None => token_of(&mut body, domain, Operand::Int(0)),
        });
    }
    let (waits, lost) = (failing == Failing::Waits, body.label());
    let throws = |own: &Outcome| matches!(own.exit, Exit::Throw(_));
    let is_mixed = |own: &crate::abstraction::Cell| {
        let all = || own.results.iter().map(|own| throws(&method.outcomes[own]));
        all().any(|own| own) && !all().all(|own| own)
    };
    if waits && table.cells.iter().any(is_mixed) {
        body.doubt(
            "a queue's token does not tell whether `take` must wait; bind it to `Emptiness` too",
        );
    }
    let outcomes = look_up(&mut body, table, &tokens, lost);
    let last = Body::parameter(parameters.len() - 1);
    for (outcome, label) in &outcomes {
        body.place(*label);
        outcome.next.into_iter().for_each(|own| {
            body.help(None, Op::Put(species.token), &[this, Operand::Int(own as i32)])
        });
        let token = match (&outcome.exit, failing) {
            (Exit::Return(token), _) => token,
            (Exit::Throw(name), Failing::AsModelled) => {
                builder.throw(&mut body, name);
                continue;
            }
            (_, Failing::Throws(name)) => {
                builder.throw(&mut body, name);
                continue;
            }
            _ => {
                waits.then(|| body.help(None, Builtin::Await, &[Operand::Int(0), this]));
                match waits {
                    true => body.goto(lost),
                    false => body.help(None, Op::Return, &[Operand::Null]),
                }
                continue;
            }
        };
        let value = match (result, method.returns.as_ref().zip(*token)) {
            (None, _) => None,
            (Some(Kind::Ref), _) if name == "push" => Some(last),
            (Some(Kind::Ref), _) => Some(store.any(&mut body)),
            (_, returned) => Some(returned.map(|own| number_of(&mut body, own.0, own.1))?),
        };
        stores.then(|| store.remember(&mut body, last));
        body.help(None, Op::Return, value.as_slice());
    }
    body.place(lost);
    body.any_of(&[]);
    let (excludes, overlap) = match guarding {
        Guarding::LockFree => {
            (["size", "contains", "remove", "clear"].contains(&&*operation.name), WALKED)
        }
        _ => (outcomes.iter().any(|own| own.0.next.is_some()) || stores, UNGUARDED),
    };
    Some(builder.wrapped(&full_name, body, |body, is_before| match guarding {
        Guarding::Atomic => {}
        Guarding::Monitor => {
            body.help(None, if is_before { Builtin::Lock } else { Builtin::Unlock }, &[this])
        }
        Guarding::None | Guarding::LockFree => {
            if is_before {
                let busy = body.compute(Scalar::Int, Op::Get(store.busy), &[this]);
                let is_free = body.branch(busy, Test::Eq, Operand::Int(0));
                body.doubt(overlap);
                body.place(is_free);
            }
            excludes.then(|| {
                body.help(None, Op::Put(store.busy), &[this, Operand::Int(is_before.into())])
            });
        }
    }))
}
