package java.util.concurrent;

import basl.concurrent.Waits;
import basl.model.Atomic;
import basl.model.Label;
import basl.model.Machine;

/**
 * The state of a CompletableFuture. As in the real one, the stages that wait for it are run by
 * whichever threads come by: one that completes it, tries to, or has waited for it.
 */
@Label("{future}")
final class Promise {
    final CompletableFuture<?> future;
    volatile Outcome outcome;
    private Dependent dependents;

    private record Dependent(Stage stage, Dependent older) {}

    /** What a thread saw in one step. */
    private record Sight(Outcome outcome, boolean hasStages) {}

    Promise(CompletableFuture<?> future) {
        this.future = future;
    }

    /** Whether there are stages to run now. */
    @Atomic
    boolean settle(Outcome ending) {
        if (outcome == null) {
            outcome = ending;
        }
        return dependents != null;
    }

    /** Whether this call gave the outcome. */
    boolean complete(Outcome ending) {
        return help(offer(ending)) == ending;
    }

    @Atomic
    private Sight offer(Outcome ending) {
        boolean hasStages = settle(ending);
        return new Sight(outcome, hasStages);
    }

    private Outcome help(Sight sight) {
        if (sight.hasStages) {
            runDependents();
        }
        return sight.outcome;
    }

    /** Whether there is still something to wait for. */
    @Atomic
    boolean subscribe(Stage stage) {
        if (outcome == null) {
            dependents = new Dependent(stage, dependents);
        }
        return outcome == null;
    }

    /** Null after a time-out or an interrupt. */
    Outcome await(boolean isTimed, boolean isInterruptible) {
        Outcome known = outcome;
        if (known != null) {
            return known;
        }
        Sight sight = awaitOutcome(isTimed, isInterruptible);
        Waits.riskPermit();
        return help(sight);
    }

    @Atomic
    private Sight awaitOutcome(boolean isTimed, boolean isInterruptible) {
        boolean mayQuit = isTimed || isInterruptible && Thread.isInterruptPending();
        Machine.await(outcome != null || mayQuit, future);
        return new Sight(outcome, outcome != null && dependents != null);
    }

    /** Runs the stages that wait for this, newest first, and theirs in turn, oldest first. */
    void runDependents() {
        Promise from = this;
        while (true) {
            Stage stage = from.takeDependent(this);
            if (stage == null && from == this) {
                return;
            }
            Promise settled = stage == null ? null : stage.fire();
            from = settled == null ? this : settled;
        }
    }

    @Atomic
    private Stage takeDependent(Promise root) {
        while (root != this && dependents != null && dependents.older != null) {
            root.dependents = new Dependent(dependents.stage, root.dependents);
            dependents = dependents.older;
        }
        if (dependents == null) {
            return null;
        }
        Stage stage = dependents.stage;
        dependents = dependents.older;
        return stage;
    }
}
