package basl;

import basl.model.Atomic;
import basl.model.Machine;
import basl.model.Order;
import basl.model.Patch;
import basl.model.Replace;
import java.util.concurrent.atomic.AtomicLong;

/** What {@link Linearizability} means to the checker. */
@Patch("basl.Linearizability")
final class LinearizabilityPatch {
    @Replace
    static void refuseSize() {
        Machine.unsupported("a check of linearizability with too many sequential orders");
    }

    @Replace
    static void refuseChance() {
        Machine.unsupported("an operation whose results in one sequential order are not equal");
    }

    @Replace
    static void awaitEndOrStandstill(Thread thread) {
        TimeLimit.awaitEndOrStandstill(thread);
    }

    /** Recording a history must not order what the operations leave unordered. */
    @Replace
    @Atomic
    @Order("unordered")
    static long advance(AtomicLong progress, long amount) {
        return progress.addAndGet(amount);
    }
}
