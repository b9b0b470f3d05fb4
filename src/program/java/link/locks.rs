//! The JDK's methods that take and free its reentrant locks, so that a trace can say who holds one.

use crate::program::bir::Locking;
use crate::program::java::MethodRef;

const LOCKS: [&str; 2] = ["ReentrantLock", "ReentrantReadWriteLock"];

pub(super) fn locking(method: &MethodRef) -> Option<Locking> {
    let class = method.class.name.strip_prefix("java/util/concurrent/locks/")?;
    class
        .split_once('$')
        .filter(|(outer, inner)| LOCKS.contains(outer) && inner.ends_with("Sync"))?;
    Some(match &*method.name {
        "tryAcquire" | "tryLock" | "initialTryLock" | "tryWriteLock" => Locking::Takes,
        "tryRelease" => Locking::Frees,
        "tryAcquireShared" | "tryReadLock" => Locking::Shares,
        "tryReleaseShared" => Locking::Unshares,
        _ => return None,
    })
}
