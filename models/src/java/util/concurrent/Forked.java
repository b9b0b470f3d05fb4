package java.util.concurrent;

import basl.model.Machine;

/**
 * The queues of a fork-join pool as one list, newest first. The owner is the worker in whose queue
 * a task is, or null for a submission.
 */
record Forked(ForkJoinTask<?> task, Thread owner, Forked older) {
    /** Its owner takes the newest task of a queue, and all others the oldest. */
    static Forked newest(Forked all, Thread owner) {
        while (all != null && all.owner != owner) {
            all = all.older;
        }
        return all;
    }

    static Forked oldest(Forked all, Thread owner) {
        Forked found = null;
        for (; all != null; all = all.older) {
            found = all.owner == owner ? all : found;
        }
        return found;
    }

    static int count(Forked all) {
        return all == null ? 0 : 1 + count(all.older);
    }

    /** A list without this. */
    Forked outOf(Forked all) {
        return all == this ? older : new Forked(all.task, all.owner, outOf(all.older));
    }

    /** Whether the task is another, or helps to complete it. */
    boolean completes(ForkJoinTask<?> root) {
        CountedCompleter<?> part = task instanceof CountedCompleter<?> counted ? counted : null;
        while (part != null && part != root) {
            part = part.completer;
        }
        return part != null;
    }

    /** Whether its owner is running what was stolen from a worker, perhaps by way of others. */
    boolean stemsFrom(Thread worker, int workers) {
        Thread thief = owner;
        for (int i = 0; i < workers && thief != null; i++) {
            thief = WorkerPatch.of(thief).victim;
            if (thief == worker) {
                return true;
            }
        }
        return false;
    }

    /** Either this or the one that was found before, which may be null. */
    Forked or(Forked found) {
        return found == null || Machine.choose(0, 1) == 0 ? this : found;
    }
}
