//! The memory orders of the user's calls. Within the JDK every access is taken for a volatile one.

use super::handles::takes_offset;
use crate::program::bir::{Builtin, Gap, Op, Operand, Order, Procedure, Test};
use crate::program::java::{Emitter, Invoke, Loader, Member};

/// Each synchronises only if it succeeds.
const ATTEMPTS: [&str; 4] = ["tryLock", "tryAcquire", "tryReadLock", "tryWriteLock"];
/// These tell a thread of others without synchronising with them.
const QUERIES: [&str; 17] = [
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
        || matches!(class, "java/util/concurrent/Semaphore" | "java/util/concurrent/CyclicBarrier")
        || matches!(class, "java/lang/Thread" | "java/lang/ThreadGroup");
    if class.starts_with("java/util/concurrent/atomic/") {
        (name == "weakCompareAndSet").then_some(Order::Updating).or(order_of_access(name))
    } else if class == "sun/misc/Unsafe" {
        let is_access = takes_offset(&method.descriptor);
        let is_sequential = name.contains("And") || name.ends_with("Volatile");
        match name {
            _ if !is_access || name.starts_with("get") && name.ends_with("Volatile") => None,
            _ if name.starts_with("putOrdered") => Some(Order::Release),
            _ if is_sequential => Some(Order::Sequential),
            _ => Some(Order::Plain),
        }
    } else {
        (is_synchroniser && (ATTEMPTS.contains(&name) || QUERIES.contains(&name)))
            .then_some(Order::Unordered)
    }
}

/// Comes after an access by which a thread may learn of another without synchronising.
pub(super) fn note_weak_access(out: &mut Emitter, method: &Member, order: Order) {
    if &*method.name == "compareAndExchangeRelease" {
        let reason = "a `compareAndExchangeRelease` that fails may give an old value, which is \
                      not explored; use `compareAndExchange`";
        out.effect(Op::Gap(Gap::UnderApproximation, reason.into()), &[]);
    }
    if order.is_weak() && !matches!(order, Order::Acquire | Order::Release) {
        out.effect(Builtin::Glimpse, &[]);
    }
}

/// The IR of a procedure that has the order, and makes the call within it.
pub(super) fn wrapper(loader: &Loader, how: Invoke, method: &Member, order: Order) -> Procedure {
    let mut out = loader.emitter(&method.descriptor, how == Invoke::Static);
    let result = out.invoke(how, method.clone(), &out.parameters());
    note_weak_access(&mut out, method, order);
    if let Some(has_succeeded) = result.filter(|_| ATTEMPTS.contains(&&*method.name)) {
        out.unless(has_succeeded, Test::Eq, Operand::zero(out.code.kind(has_succeeded)), |out| {
            out.effect(Builtin::Fence, &[Operand::Int(1), Operand::Int(0)]);
            out.effect(Op::Return, &[has_succeeded]);
        });
    }
    if order == Order::Unordered {
        out.effect(Builtin::Glimpse, &[]);
    }
    out.effect(Op::Return, result.as_slice());
    Procedure { code: out.finish(), order: Some(order), ..Procedure::default() }
}
