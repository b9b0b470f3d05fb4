package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Label;
import basl.model.Machine;
import java.util.List;

/**
 * The tasks of a scheduled pool. Any time may pass between two steps, so a task may be next unless
 * one that came before it is sure to be due no later.
 */
@Label("scheduled tasks")
final class Agenda implements WorkSource<Runnable> {
    private final Chain<ScheduledTask<?>> tasks = new Chain<>(this, Integer.MAX_VALUE);

    @Override
    public boolean offerWork(Runnable task) {
        return tasks.offerWork((ScheduledTask<?>) task);
    }

    @Override
    public boolean hasWork() {
        return tasks.hasWork();
    }

    @Atomic
    @Override
    public Runnable takeWork(Idler idler) {
        Machine.await(hasWork() || idler.mayGiveUp(), this);
        if (idler.isStopped() || !hasWork()) {
            return null;
        }
        Chain.Link<ScheduledTask<?>> chosen = tasks.after(null, true);
        long due = chosen.item.latest;
        for (var link = tasks.after(chosen, true); link != null; link = tasks.after(link, true)) {
            if (link.item.soonest < due && Machine.choose(0, 1) == 1) {
                chosen = link;
            }
            due = Math.min(due, link.item.latest);
        }
        tasks.unlink(chosen);
        return chosen.item;
    }

    /** Cancels and drops what a pool that is shut down does not run. */
    @Atomic
    void dropPeriodic() {
        var link = tasks.after(null, true);
        while (link != null) {
            var next = tasks.after(link, true);
            if (link.item.isPeriodic() || link.item.isCancelled()) {
                tasks.unlink(link);
                link.item.abandon();
            }
            link = next;
        }
    }

    void drainTo(List<Runnable> sink) {
        for (Runnable task = tasks.poll(true); task != null; task = tasks.poll(true)) {
            sink.add(task);
        }
    }
}
