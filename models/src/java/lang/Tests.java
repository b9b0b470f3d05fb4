package java.lang;

import basl.model.Machine;

/** What the code that runs a JUnit test calls. The linker writes that code for each test. */
public final class Tests {
    private Tests() {}

    /** A part of a test that may run on a thread of its own. */
    public abstract static class Part implements Runnable {
        private Throwable thrown;

        public abstract void evaluate() throws Throwable;

        @Override
        public final void run() {
            try {
                evaluate();
            } catch (Throwable caught) {
                thrown = caught;
            }
        }

        final void rethrow() throws Throwable {
            if (thrown != null) {
                throw thrown;
            }
        }
    }

    public static void fail(Throwable thrown) {
        report(thrown);
        Machine.halt();
    }

    static void report(Throwable thrown) {
        if (thrown instanceof AssertionError) {
            Machine.fail("assertion", thrown);
        } else {
            Machine.fail("exception", thrown);
        }
    }

    /** The driver knows these two texts, and tells by them whether the test is skipped. */
    public static void pass() {
        Machine.assuming("the test runs");
    }

    public static void abort() {
        Machine.assuming("the test's assumptions are true");
    }

    /** A test runner does not wait for the threads that a test leaves behind. */
    public static void end() {
        if (Machine.isKnown("hasFailedFutures")) {
            Throwable unread = Unread.failedAssertion();
            if (unread != null) {
                report(unread);
            }
        }
        End.halt();
    }

    static void beforeExit() {
        if (Machine.isKnown("isTest")) {
            fail(new IllegalStateException("the test ends the virtual machine"));
        }
    }

    public static Throwable missing(String expected) {
        return new AssertionError("Expected exception: " + expected);
    }

    public static void repeat(Part invocation, int times) throws Throwable {
        for (int i = 0; i < times; i++) {
            invocation.evaluate();
        }
    }

    public static void requireExactly(Object rule, Class<?> type) {
        if (rule == null || rule.getClass() != type) {
            Machine.unsupported("a subclass of one of JUnit's rules");
        }
    }

    /** Zero is no limit. */
    public static void runWithin(Part part, long nanos) throws Throwable {
        if (nanos == 0) {
            part.evaluate();
            return;
        }
        TimeLimit limit = TimeLimit.begin(nanos, true);
        Thread thread = new Thread(part, "Time-limited test");
        thread.setDaemon(true);
        thread.start();
        Machine.join(thread);
        limit.end();
        part.rethrow();
    }
}
