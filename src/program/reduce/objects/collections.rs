//! The summaries of the methods of the JDK's collections.

use super::elements::{Elements, Equality};
use super::methods::{Signature, look_up, number_of, token_of};
use super::{Species, declarations::Declarations};
use crate::abstraction::{Exit, Outcome};
use crate::program::bir::{Builtin, Kind, Op, Operand, ProcId, Scalar, Test, TypeId};
use crate::program::flow::{Flow, Object};
use crate::program::reduce::body::Body;

/// How a class keeps threads apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Synchronisation {
    None,
    Monitor,
    Atomic,
    /// Atomic, but for the methods that visit every element.
    LockFree,
}

impl Synchronisation {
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
enum OnFailure {
    AsModelled,
    Throws(&'static str),
    GivesNull,
    Waits,
}

const UNGUARDED: &str = "two threads use a collection at once that is not made for it, which its abstraction cannot follow; guard it with a lock, or pass `--no-abstract` to see what happens";
const WALKED: &str = "a lock-free queue is used while another thread visits its elements, which its abstraction cannot follow; do not bind it";

const LACKING: OnFailure = OnFailure::Throws("NoSuchElementException");

/// The model's methods that may stand for one of Java's, the best first. The order of the elements
/// is not known, so any end is as good as index zero.
fn meaning(
    class: &str,
    name: &str,
    operands: &[Kind],
) -> Option<(&'static [&'static str], OnFailure)> {
    use Kind::{Int, Ref};
    let (looks, takes) = (&["element", "get"][..], &["removeHead", "removeAt"][..]);
    let names: &[_] = match (name, operands) {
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
            return Some((looks, OnFailure::Throws("EmptyStackException")));
        }
        ("pop", []) if class.ends_with("Stack") => {
            return Some((takes, OnFailure::Throws("EmptyStackException")));
        }
        ("element" | "getFirst" | "getLast" | "firstElement" | "lastElement", []) => {
            return Some((looks, LACKING));
        }
        ("remove" | "removeFirst" | "removeLast" | "pop", []) => return Some((takes, LACKING)),
        ("peek" | "peekFirst" | "peekLast", []) => return Some((looks, OnFailure::GivesNull)),
        ("poll" | "pollFirst" | "pollLast", []) => return Some((takes, OnFailure::GivesNull)),
        ("take", []) => return Some((takes, OnFailure::Waits)),
        _ => return None,
    };
    Some((names, OnFailure::AsModelled))
}

/// The objects that the collections' methods are given.
fn elements(flow: &Flow, species: &Species) -> Vec<Object> {
    let is_call = |site: &_| {
        matches!(flow.command(*site).op, Op::Call(_) | Op::Dispatch(_))
            && flow.command(*site).operands.len() > 1
    };
    let calls = flow.sites().filter(is_call).filter(|&site| {
        flow.referents(site, 0).iter().any(|receiver| species.objects.contains(receiver))
    });
    // The class's own methods pass themselves their parts.
    let prefix = format!("{}.", flow.model[species.class].name);
    let outer = calls
        .filter(|site| !flow.model[flow.instances[site.instance].id].name.starts_with(&prefix));
    outer.flat_map(|site| flow.referents(site, flow.command(site).operands.len() - 1)).collect()
}

/// The procedures by which an object's class takes the place of `Object`'s `equals` and `hashCode`.
fn overrides<'m>(
    flow: &Flow<'m>,
    object: Object,
) -> impl Iterator<Item = &'m crate::program::bir::Procedure> {
    let (model, ty) = (flow.model, flow.objects[object as usize].ty);
    let is_one = |name: &str| {
        name.split('#').next().is_some_and(|qualified| {
            qualified.ends_with(".equals") || qualified.ends_with(".hashCode")
        })
    };
    let cases = model
        .methods
        .iter()
        .filter(move |method| is_one(&method.name))
        .flat_map(|method| &method.cases);
    cases
        .filter(move |&&(receiver, _)| receiver == ty)
        .map(|&(_, id)| &model[id])
        .filter(|procedure| !procedure.name.starts_with("java.lang.Object."))
}

/// None for a method that the model lacks. One object of the class `blurred` may stand for many.
pub(super) fn summary(
    declarations: &mut Declarations,
    flow: &Flow,
    (species, store): (&Species, &Elements),
    blurred: Option<TypeId>,
    name: &str,
    (parameters, result): &Signature,
) -> Option<ProcId> {
    let (class, this) = (&flow.model[species.class].name, Body::parameter(0));
    let (synchronisation, mut body) =
        (Synchronisation::of(class)?, Body::blank(parameters, *result));
    let full_name = format!("{}.{name}", declarations.model()[species.ty].name);
    if name == "<init>" {
        // A capacity is only a hint, unless the queue blocks.
        (parameters.len() == 1
            || parameters[1..] == [Kind::Int] && synchronisation != Synchronisation::Atomic)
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
        return Some(declarations.wrapped(&full_name, body, |_, _| {}));
    }
    let (names, on_failure) = meaning(class, name, &parameters[1..])?;
    let can_be_interrupted = flow
        .model
        .procedures
        .iter()
        .any(|procedure| procedure.name == "java.lang.Thread.interrupt");
    (!can_be_interrupted || !["put", "take"].contains(&name)).then_some(())?;
    let table = names.iter().find_map(|name| {
        species.table.operations.iter().find(|table| table.operation.name == *name)
    })?;
    let (operation, elements) = (&table.operation, elements(flow, species));
    let (method, classifier) = (operation.method()?, &species.table.domain.classifier);
    let needed =
        classifier.nodes.needed_by(&Vec::from_iter(classifier.arms.iter().map(|arm| arm.guard)));
    let equality = Equality {
        is_tracked: elements
            .iter()
            .all(|&element| Some(flow.objects[element as usize].ty) != blurred)
            && classifier.nodes.iter().zip(needed).any(|((node, _), is_needed)| {
                is_needed && *node == crate::logic::concrete::Node::Variable(1)
            }),
        is_identity: elements.iter().all(|&element| flow.objects[element as usize].is_constant)
            || elements.iter().all(|&element| overrides(flow, element).next().is_none()),
    };
    let stores = ["add", "addAt", "set"].contains(&&*operation.name);
    let compares = parameters[1..].contains(&Kind::Ref) && (!stores || class.ends_with("Set"));
    let is_plain = |procedure: &crate::program::bir::Procedure| {
        procedure.file.is_none() && procedure.name.starts_with("java.lang.")
    };
    if compares && !elements.iter().flat_map(|&element| overrides(flow, element)).all(is_plain) {
        body.under_approximate("a collection that is bound to an abstraction would call its elements' own `equals`; do not bind it");
    }
    let mut tokens = vec![body.compute(Scalar::Int, Op::Get(species.token), &[this])];
    for (at, domain) in operation.operands.iter().enumerate().skip(1) {
        tokens.push(match parameters.get(at) {
            Some(Kind::Ref) => store.token_of(&mut body, Body::parameter(at), equality),
            Some(_) => token_of(&mut body, domain, Body::parameter(at)),
            None => token_of(&mut body, domain, Operand::Int(0)),
        });
    }
    let (waits, lost) = (on_failure == OnFailure::Waits, body.label());
    let throws = |outcome: &Outcome| matches!(outcome.exit, Exit::Throw(_));
    let is_mixed = |cell: &crate::abstraction::Cell| {
        let all = || cell.results.iter().map(|outcome| throws(&method.outcomes[outcome]));
        all().any(|throws| throws) && !all().all(|throws| throws)
    };
    if waits && table.cells.iter().any(is_mixed) {
        body.under_approximate(
            "a queue's token does not tell whether `take` must wait; bind it to `Emptiness` too",
        );
    }
    let outcomes = look_up(&mut body, table, &tokens, lost);
    let last = Body::parameter(parameters.len() - 1);
    for (outcome, label) in &outcomes {
        body.place(*label);
        outcome.next.into_iter().for_each(|next| {
            body.help(None, Op::Put(species.token), &[this, Operand::Int(next as i32)])
        });
        let token = match (&outcome.exit, on_failure) {
            (Exit::Return(token), _) => token,
            (Exit::Throw(name), OnFailure::AsModelled) => {
                declarations.throw(&mut body, name);
                continue;
            }
            (_, OnFailure::Throws(name)) => {
                declarations.throw(&mut body, name);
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
            (_, returned) => {
                Some(returned.map(|(domain, token)| number_of(&mut body, domain, token))?)
            }
        };
        stores.then(|| store.remember(&mut body, last));
        body.help(None, Op::Return, value.as_slice());
    }
    body.place(lost);
    body.any_of(&[]);
    let (excludes, overlap) = match synchronisation {
        Synchronisation::LockFree => {
            (["size", "contains", "remove", "clear"].contains(&&*operation.name), WALKED)
        }
        _ => (outcomes.iter().any(|(outcome, _)| outcome.next.is_some()) || stores, UNGUARDED),
    };
    Some(declarations.wrapped(&full_name, body, |body, is_before| match synchronisation {
        Synchronisation::Atomic => {}
        Synchronisation::Monitor => {
            body.help(None, if is_before { Builtin::Lock } else { Builtin::Unlock }, &[this])
        }
        Synchronisation::None | Synchronisation::LockFree => {
            if is_before {
                let busy = body.compute(Scalar::Int, Op::Get(store.busy), &[this]);
                let is_free = body.branch(busy, Test::Eq, Operand::Int(0));
                body.under_approximate(overlap);
                body.place(is_free);
            }
            excludes.then(|| {
                body.help(None, Op::Put(store.busy), &[this, Operand::Int(is_before.into())])
            });
        }
    }))
}
