package java.lang;

import basl.model.Atomic;
import basl.model.Machine;
import basl.model.Patch;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;

/**
 * The exceptions that have ended in futures which nobody has asked. Nothing is kept until some run
 * has such an exception, and no more than a few, so that an endless program keeps finite states.
 */
public final class Unread {
    private static final int MOST = 4;
    private static final byte OWED = 1;
    private static final byte READ = 2;

    /** Their lines, in order, so that it makes no state which came first. */
    private static Line lines;

    private Unread() {}

    /** Only a test keeps what was thrown, and only if that is a failed assertion. */
    private record Line(int place, Object failure, Line next) {}

    /** What is known of one. */
    @Patch("java.lang.Throwable")
    static final class ThrownPatch {
        private Throwable cause;
        private int place;
        private byte standing;
    }

    static void locate(Object thrown) {
        if (Machine.isKnown("hasFailedFutures")) {
            stamp((ThrownPatch) thrown, Machine.here());
        }
    }

    @Atomic
    private static void stamp(ThrownPatch thrown, int place) {
        thrown.place = place;
    }

    /** Whether a future's exception is one to keep track of. */
    public static boolean matters(Throwable thrown) {
        if (thrown == null || root(thrown) instanceof CancellationException
                || Machine.isKnown("isBooting") || Machine.isKnown("hasTypestate")) {
            return false;
        }
        Machine.discover("hasFailedFutures");
        return true;
    }

    /** It is thrown anew, so having been read in an earlier future no longer counts. */
    @Atomic
    public static void renew(Throwable thrown) {
        ThrownPatch root = (ThrownPatch) root(thrown);
        if (root.standing == READ) {
            root.standing = 0;
        }
    }

    @Atomic
    public static void owe(Throwable thrown) {
        ThrownPatch root = (ThrownPatch) root(thrown);
        int count = 0;
        for (Line line = lines; line != null; line = line.next) {
            count++;
        }
        Object failure = failure(root);
        if (root.place != 0 && count < (failure == null ? MOST : 2 * MOST) && root.standing == 0) {
            root.standing = OWED;
            lines = with(lines, root.place, failure);
        }
    }

    /** It has been read, or else passed on to a future that may owe it anew. It may be null. */
    @Atomic
    public static void settle(Throwable thrown, boolean isRead) {
        ThrownPatch root = (ThrownPatch) root(thrown);
        if (root == null || root.place == 0) {
            return;
        }
        if (root.standing == OWED) {
            lines = without(lines, root.place, failure(root));
            root.standing = 0;
        }
        if (isRead) {
            root.standing = READ;
        }
    }

    @Atomic
    static void warn() {
        for (Line line = lines; line != null; line = line.next) {
            Machine.warn("an exception ends in a future that nobody reads; "
                    + "call `get` or `join` on the future, or catch it in the task", line.place);
        }
    }

    private static Object failure(Object thrown) {
        return Machine.isKnown("isTest") && thrown instanceof AssertionError ? thrown : null;
    }

    /** Null, if there is none. */
    @Atomic
    static Throwable failedAssertion() {
        Line line = lines;
        while (line != null && line.failure == null) {
            line = line.next;
        }
        return line == null ? null : (Throwable) line.failure;
    }

    /** Stages wrap what they pass on. */
    @Atomic
    private static Object root(Object thrown) {
        Object cause = thrown instanceof CompletionException ? ((ThrownPatch) thrown).cause : null;
        return cause == null ? thrown : cause;
    }

    private static Line with(Line first, int place, Object failure) {
        return first == null || place <= first.place ? new Line(place, failure, first)
                : new Line(first.place, first.failure, with(first.next, place, failure));
    }

    private static Line without(Line first, int place, Object failure) {
        if (first == null) {
            return null;
        }
        return first.place == place && first.failure == failure ? first.next
                : new Line(first.place, first.failure, without(first.next, place, failure));
    }
}
