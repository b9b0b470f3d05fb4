//! The memory orders of the user's calls. Within the JDK every access is taken for a volatile one.

use super::bodies::Body;
use super::{Found, Linker};
use crate::program::bir::{Builtin, Command, Gap, Op, Operand, Order, ProcId, Test};
use crate::program::java::class::Origin;
use crate::program::java::descriptor::{dotted, split};
use crate::program::java::lift::Emitter;
use crate::program::java::patches::Declared;
use crate::program::java::symbols::{Invoke, Member};

/// Each synchronises only if it succeeds.
const ATTEMPTS: [&str; 4] = ["tryLock", "tryAcquire", "tryReadLock", "tryWriteLock"];
/// What a thread learns from these orders nothing.
const GLIMPSES: [&str; 17] = [
    "activeCount",
    "availablePermits",
    "enumerate",
    "getAllStackTraces",
    "getBlocker",
    "getOwner",
    "getQueueLength",
    "getReadLockCount",
    "getState",
    "hasContended",
    "hasQueuedThread",
    "hasQueuedThreads",
    "isLocked",
    "isQueued",
    "isReadLocked",
    "isWriteLocked",
    "getNumberWaiting",
];

/// Of a method of a `VarHandle`, of an atomic or of a field updater.
pub(super) fn order_of_access(name: &str) -> Option<Order> {
    let is_update = name.contains("And");
    Some(match name {
        "lazySet" | "setRelease" => Order::Release,
        "getAcquire" => Order::Acquire,
        "getOpaque" | "setOpaque" => Order::Relaxed,
        "getPlain" | "setPlain" => Order::Plain,
        _ if is_update && name.ends_with("Plain") => Order::Updating,
        _ if is_update && name.ends_with("Acquire") => Order::Acquiring,
        _ if is_update && name.ends_with("Release") => Order::Releasing,
        _ => return None,
    })
}

/// Of a method that the user's code calls, by the class that declares it.
pub(super) fn order_of_call(class: &str, method: &Member) -> Option<Order> {
    let name = &*method.name;
    let is_synchroniser = class.starts_with("java/util/concurrent/locks/")
        && !class.contains("AbstractQueued")
        || matches!(
            class,
            "java/util/concurrent/Semaphore"
                | "java/util/concurrent/CyclicBarrier"
                | "java/lang/Thread"
                | "java/lang/ThreadGroup"
        );
    if class.starts_with("java/util/concurrent/atomic/") {
        (name == "weakCompareAndSet").then_some(Order::Updating).or(order_of_access(name))
    } else if class == "sun/misc/Unsafe" {
        let is_access = split(&method.descriptor).0.starts_with(&["Ljava/lang/Object;", "J"]);
        let is_sequential = name.contains("And") || name.ends_with("Volatile");
        match name {
            _ if !is_access || name.starts_with("get") && name.ends_with("Volatile") => None,
            _ if name.starts_with("putOrdered") => Some(Order::Release),
            _ if is_sequential => Some(Order::Sequential),
            _ => Some(Order::Plain),
        }
    } else {
        (is_synchroniser && (ATTEMPTS.contains(&name) || GLIMPSES.contains(&name)))
            .then_some(Order::Unordered)
    }
}

impl Emitter<'_> {
    /// After an access by which a thread may learn of another without synchronising.
    pub(super) fn note_glimpse(&mut self, method: &Member, order: Order) {
        if &*method.name == "compareAndExchangeRelease" {
            let reason = "a `compareAndExchangeRelease` that fails may give an old value, which is \
                          not explored; use `compareAndExchange`";
            self.effect(Op::Gap(Gap::UnderApproximation, reason.into()), &[]);
        }
        if order.is_weak() && !matches!(order, Order::Acquire | Order::Release) {
            self.effect(Builtin::Glimpse, &[]);
        }
    }
}

impl Linker<'_> {
    /// Makes the call within a procedure that has the order.
    pub(super) fn call_in_order(
        &mut self,
        body: &mut Body,
        command: &Command,
        (how, method): (Invoke, &Member),
        order: Order,
    ) -> Found {
        let id = self.ordered_call(how, method, order)?;
        body.out.push(Command::new(command.to, Op::Call(id), &self.operands(&command.operands)?));
        Ok(())
    }

    /// The procedure for a dispatched call. An interface of the user's may lead to a method with an order.
    pub(super) fn case(&mut self, called: &Declared, chosen: &Declared) -> Found<ProcId> {
        let (class, method) = (&chosen.0, &chosen.0.methods[chosen.1]);
        let is_inherited = called.0.origin == Origin::User && class.origin != Origin::User;
        let member =
            is_inherited.then(|| Member::new(&class.name, &method.name, &method.descriptor));
        match member.and_then(|member| Some((order_of_call(&class.name, &member)?, member))) {
            Some((order, member)) => self.ordered_call(Invoke::Special, &member, order),
            None => self.procedure(chosen),
        }
    }

    fn ordered_call(&mut self, how: Invoke, method: &Member, order: Order) -> Found<ProcId> {
        if let Some(&known) = self.ordered_calls.get(&(method.clone(), how)) {
            return Ok(known);
        }
        let mut out = Emitter::new(&mut self.symbols, &method.descriptor, how == Invoke::Static);
        if how != Invoke::Static {
            out.code.locals[0].name = Some("this".to_owned());
        }
        let result = out.invoke(how, method.clone(), &out.parameters());
        out.note_glimpse(method, order);
        if let Some(has_succeeded) = result.filter(|_| ATTEMPTS.contains(&&*method.name)) {
            let failure = out.code.commands.len() as u32 + 3;
            let zero = Operand::zero(out.code.kind(has_succeeded));
            out.effect(Op::Branch(Test::Eq, failure), &[has_succeeded, zero]);
            out.effect(Builtin::Fence, &[Operand::Int(1), Operand::Int(0)]);
            out.effect(Op::Return, &[has_succeeded]);
        }
        if order == Order::Unordered {
            out.effect(Builtin::Glimpse, &[]);
        }
        out.effect(Op::Return, result.as_slice());
        let (code, id) =
            (out.code, self.declare(&format!("{}.{}", dotted(&method.class), method.name)));
        self.model[id].order = Some(order);
        self.ordered_calls.insert((method.clone(), how), id);
        self.define(id, code).map(|()| id)
    }
}
