//! The summaries of the methods of the JDK's collections.

use super::methods::{Signature, THIS, look_up, number_of, token_of, unmodelled};
use super::{BoundClass, Declarations, Elements, Equality, Side};
use crate::abstraction::operation::Outcome;
use crate::abstraction::{Cell, Exit};
use crate::logic::concrete::Node;
use crate::program::bir::{
    Builtin, CodeBuilder, FieldId, Kind, Op, Operand, ProcId, Procedure, Scalar, Test, TypeId,
};
use crate::program::flow::{Flow, Object, Site};

const UNGUARDED: &str = "two threads use a collection at once that is not made for it, which its abstraction cannot follow; guard it with a lock, or pass `--no-abstract` to see what happens";
const TRAVERSED: &str = "a lock-free queue is used while another thread visits its elements, which its abstraction cannot follow; do not bind it";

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

    /// Writes one side of a step. Without a lock, an overlap with an exclusive step is detected by
    /// `busy`.
    fn guard(self, body: &mut CodeBuilder, side: Side, busy: FieldId, is_exclusive: bool) {
        match (self, side) {
            (Self::Atomic, _) => {}
            (Self::Monitor, Side::Before) => body.effect(Builtin::Lock, &[THIS]),
            (Self::Monitor, Side::After) => body.effect(Builtin::Unlock, &[THIS]),
            (Self::None | Self::LockFree, _) => {
                if side == Side::Before {
                    let is_busy = body.value(Op::Get(busy), &[THIS], Scalar::Int);
                    let is_free = body.branch(is_busy, Test::Eq, Operand::Int(0));
                    body.under_approximate(if self == Self::None { UNGUARDED } else { TRAVERSED });
                    body.place(is_free);
                }
                if is_exclusive {
                    let is_busy = Operand::Int((side == Side::Before).into());
                    body.effect(Op::Put(busy), &[THIS, is_busy]);
                }
            }
        }
    }
}

/// What one of Java's methods does where the model's throws.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OnFailure {
    AsModelled,
    Throws(&'static str),
    GivesNull,
    Waits,
}

/// One of Java's methods, in the model's terms.
struct Meaning {
    /// The model's methods that may stand for it, the best first.
    candidates: &'static [&'static str],
    on_failure: OnFailure,
}

/// The order of the elements is not known, so any end is as good as index zero.
fn meaning(class: &str, signature: &Signature) -> Option<Meaning> {
    use Kind::{Int, Ref};
    use OnFailure::{AsModelled, GivesNull, Throws, Waits};
    let (looks, takes) = (&["element", "get"][..], &["removeHead", "removeAt"][..]);
    let (empty_stack, no_element) =
        (Throws("EmptyStackException"), Throws("NoSuchElementException"));
    let (candidates, on_failure): (&[_], _) = match (&*signature.name, &signature.parameters[1..]) {
        ("size", []) => (&["size"], AsModelled),
        ("isEmpty" | "empty", []) => (&["isEmpty"], AsModelled),
        ("clear" | "removeAllElements", []) => (&["clear"], AsModelled),
        ("contains", [Ref]) => (&["contains"], AsModelled),
        ("indexOf", [Ref]) => (&["indexOf"], AsModelled),
        ("remove" | "removeElement", [Ref]) => (&["remove"], AsModelled),
        ("add" | "addElement" | "addFirst" | "addLast", [Ref])
        | ("offer" | "offerFirst" | "offerLast" | "push" | "put", [Ref]) => (&["add"], AsModelled),
        ("add", [Int, Ref]) => (&["addAt"], AsModelled),
        ("get" | "elementAt", [Int]) => (&["get"], AsModelled),
        ("set", [Int, Ref]) => (&["set"], AsModelled),
        ("remove" | "removeElementAt", [Int]) => (&["removeAt"], AsModelled),
        ("peek", []) if class.ends_with("Stack") => (looks, empty_stack),
        ("pop", []) if class.ends_with("Stack") => (takes, empty_stack),
        ("element" | "getFirst" | "getLast" | "firstElement" | "lastElement", []) => {
            (looks, no_element)
        }
        ("remove" | "removeFirst" | "removeLast" | "pop", []) => (takes, no_element),
        ("peek" | "peekFirst" | "peekLast", []) => (looks, GivesNull),
        ("poll" | "pollFirst" | "pollLast", []) => (takes, GivesNull),
        ("take", []) => (takes, Waits),
        _ => return None,
    };
    Some(Meaning { candidates, on_failure })
}

/// The procedures by which an object's class overrides `equals` and `hashCode`.
fn overrides<'m>(flow: &Flow<'m>, object: Object) -> impl Iterator<Item = &'m Procedure> {
    let (model, class) = (flow.model, flow.objects[object as usize].ty);
    let is_equality = |name: &str| {
        let qualified = name.split('#').next().unwrap_or(name);
        qualified.ends_with(".equals") || qualified.ends_with(".hashCode")
    };
    (model.methods.iter())
        .filter(move |method| is_equality(&method.name))
        .flat_map(|method| &method.cases)
        .filter(move |&&(receiver, _)| receiver == class)
        .map(|&(_, callee)| &model[callee])
        .filter(|procedure| !procedure.name.starts_with("java.lang.Object."))
}

/// Writes the summaries for one class of collections.
pub(super) struct Collection<'a> {
    pub flow: &'a Flow<'a>,
    pub bound: &'a BoundClass,
    pub elements: &'a Elements,
    /// The class of strings, if those are abstracted. One of them may then stand for many.
    pub abstracted_strings: Option<TypeId>,
}

impl Collection<'_> {
    fn class_name(&self) -> &str {
        &self.flow.model[self.bound.class].name
    }

    /// The objects that the collections' methods are given.
    fn given_objects(&self) -> Vec<Object> {
        // The class's own methods pass themselves their parts, which are no elements.
        let (flow, prefix) = (self.flow, format!("{}.", self.class_name()));
        let is_call_from_outside = |&site: &Site| {
            matches!(flow.command(site).op, Op::Call(_) | Op::Dispatch(_))
                && flow.command(site).operands.len() > 1
                && flow.referents(site, 0).iter().any(|object| self.bound.objects.contains(object))
                && !flow.model[flow.id(site.instance)].name.starts_with(&prefix)
        };
        let calls = flow.sites().filter(is_call_from_outside);
        calls.flat_map(|site| flow.referents(site, flow.command(site).operands.len() - 1)).collect()
    }

    fn equality(&self, given: &[Object]) -> Equality {
        let (flow, classifier) = (self.flow, &self.bound.table.domain.classifier);
        let guards: Vec<_> = classifier.arms.iter().map(|arm| arm.guard).collect();
        let mut nodes = classifier.nodes.iter().zip(classifier.nodes.needed_by(&guards));
        let is_exact =
            |&object: &Object| Some(flow.objects[object as usize].ty) != self.abstracted_strings;
        Equality {
            is_tracked: given.iter().all(is_exact)
                && nodes.any(|((node, _), is_needed)| is_needed && *node == Node::Variable(1)),
            is_identity: given.iter().all(|&object| flow.objects[object as usize].is_constant)
                || given.iter().all(|&object| overrides(flow, object).next().is_none()),
        }
    }

    fn constructor(&self, signature: &Signature, may_block: bool) -> Option<CodeBuilder> {
        let mut body = signature.builder();
        match body.parameters()[1..] {
            [] => {}
            // A capacity is only a hint, unless the queue blocks.
            [capacity] if signature.parameters[1] == Kind::Int && !may_block => {
                let is_valid = body.branch(capacity, Test::Ge, Operand::Int(0));
                body.effect(unmodelled(), &[]);
                body.place(is_valid);
            }
            _ => return None,
        }
        self.set_token(&mut body, self.bound.table.default);
        body.effect(Op::Return, &[]);
        Some(body)
    }

    fn set_token(&self, body: &mut CodeBuilder, token: usize) {
        body.effect(Op::Put(self.bound.token), &[THIS, Operand::Int(token as i32)]);
    }

    /// Declares a method's summary. None for one that the model lacks.
    pub fn write(&self, declarations: &mut Declarations, signature: &Signature) -> Option<ProcId> {
        let Self { flow, bound, elements, .. } = *self;
        let (name, synchronisation) = (&*signature.name, Synchronisation::of(self.class_name())?);
        if name == "<init>" {
            let body = self.constructor(signature, synchronisation == Synchronisation::Atomic)?;
            return Some(declarations.summary(bound.subtype, name, body, |_, _| {}));
        }
        let is_interrupt = |procedure: &Procedure| procedure.name == "java.lang.Thread.interrupt";
        if ["put", "take"].contains(&name) && flow.model.procedures.iter().any(is_interrupt) {
            return None;
        }
        let Meaning { candidates, on_failure } = meaning(self.class_name(), signature)?;
        let table = candidates.iter().find_map(|name| bound.operation(name))?;
        let (operation, method) = (&table.operation, table.operation.method()?);
        let (mut body, given) = (signature.builder(), self.given_objects());

        let stores = ["add", "addAt", "set"].contains(&&*operation.name);
        let compares = signature.parameters[1..].contains(&Kind::Ref)
            && (!stores || self.class_name().ends_with("Set"));
        let is_built_in =
            |equals: &Procedure| equals.file.is_none() && equals.name.starts_with("java.lang.");
        if compares && !given.iter().flat_map(|&object| overrides(flow, object)).all(is_built_in) {
            body.under_approximate("a collection that is bound to an abstraction would call its elements' own `equals`; do not bind it");
        }
        let (parameters, equality) = (body.parameters(), self.equality(&given));
        let mut tokens = vec![body.value(Op::Get(bound.token), &[THIS], Scalar::Int)];
        for (at, domain) in operation.operands.iter().enumerate().skip(1) {
            tokens.push(match signature.parameters.get(at) {
                Some(Kind::Ref) => elements.token(&mut body, parameters[at], equality),
                Some(_) => token_of(&mut body, domain, parameters[at]),
                None => token_of(&mut body, domain, Operand::Int(0)),
            });
        }
        let throws = |result: usize| matches!(method.outcomes[result].exit, Exit::Throw(_));
        let is_mixed =
            |cell: &Cell| cell.results.iter().any(throws) && !cell.results.iter().all(throws);
        if on_failure == OnFailure::Waits && table.cells.iter().any(is_mixed) {
            body.under_approximate(
                "a queue's token does not tell whether `take` must wait; bind it to `Emptiness` too",
            );
        }

        let (unsupported, element) = (body.label(), parameters[parameters.len() - 1]);
        let outcomes = look_up(&mut body, table, &tokens, unsupported);
        for (Outcome { next, exit }, &label) in &outcomes {
            body.place(label);
            next.iter().for_each(|&token| self.set_token(&mut body, token));
            match (exit, on_failure) {
                (&Exit::Return(token), _) => {
                    let result = match signature.result {
                        None => None,
                        Some(Kind::Ref) if name == "push" => Some(element),
                        Some(Kind::Ref) => Some(elements.any(&mut body)),
                        Some(_) => Some(number_of(&mut body, method.returns.as_ref()?, token?)),
                    };
                    if stores {
                        elements.remember(&mut body, element);
                    }
                    body.effect(Op::Return, result.as_slice());
                }
                (Exit::Throw(exception), OnFailure::AsModelled) => {
                    declarations.throw(&mut body, exception)
                }
                (_, OnFailure::Throws(exception)) => declarations.throw(&mut body, exception),
                (_, OnFailure::Waits) => {
                    body.effect(Builtin::Await, &[Operand::Int(0), THIS]);
                    body.goto(unsupported);
                }
                _ => body.effect(Op::Return, &[Operand::Null]),
            }
        }
        body.place(unsupported);
        body.effect(unmodelled(), &[]);

        let is_exclusive = match synchronisation {
            Synchronisation::LockFree => {
                ["size", "contains", "remove", "clear"].contains(&&*operation.name)
            }
            _ => stores || outcomes.keys().any(|outcome| outcome.next.is_some()),
        };
        let guard = |body: &mut CodeBuilder, side| {
            synchronisation.guard(body, side, elements.busy, is_exclusive)
        };
        Some(declarations.summary(bound.subtype, name, body, guard))
    }
}
