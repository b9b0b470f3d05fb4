package java.lang;

import basl.model.Atomic;
import basl.model.Before;
import basl.model.From;
import basl.model.Patch;
import basl.model.Replace;

/** The hook that closes the handlers is added only when one of the user's could show it. */
@Patch("java.util.logging.LogManager")
final class LoggingPatch {
    private volatile boolean hasHook;

    private static native LoggingPatch getLogManager();

    @Atomic
    private boolean needsHook() {
        boolean had = hasHook;
        hasHook = true;
        return !had;
    }

    private void addHook() {
        try {
            if (needsHook()) {
                Runtime.getRuntime().addShutdownHook((Thread) (Object) new HookPatch(this));
            }
        } catch (IllegalStateException shuttingDown) {
            // The hook may as well have run already.
        }
    }

    /** Only made. */
    @Patch("java.util.logging.LogManager$Cleaner")
    static final class HookPatch {
        HookPatch(LoggingPatch manager) {}
    }

    /** A thread that was made in the boot could not be started. */
    @From("java.util.logging.LogManager")
    @Patch("java.lang.Runtime")
    static final class EarlyPatch {
        @Replace
        static void addShutdownHook(Runtime self, Thread hook) {}
    }

    /** Where the need shows. */
    @Patch("java.util.logging.Logger")
    static final class HandlersPatch {
        @Before
        static void addHandler(Object self, Object handler) {
            if (handler != null && ClassPatch.of(handler.getClass()).isUsers) {
                getLogManager().addHook();
            }
        }
    }
}
