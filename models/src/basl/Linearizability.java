package basl;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Checks that an object behaves as if each operation took effect at one moment between its call and
 * its return (Herlihy and Wing, TOPLAS 1990). The object itself, used by one thread, says what is
 * right. basl tries every schedule; an ordinary virtual machine tries one.
 */
public final class Linearizability {
    /** The numbers of all threads' finished operations are the digits of one long. */
    private static final int BITS = 4;
    private static final int MOST_OPERATIONS = (1 << BITS) - 1;
    private static final int MOST_THREADS = 8;
    private static final int MOST_PREFIXES = 100_000;
    /** On an ordinary virtual machine, an operation that takes this long is taken to block. */
    private static final int PATIENCE_MILLIS = 2000;

    private Linearizability() {}

    /** An operation that has a result. */
    public interface Query<T> {
        Object apply(T object) throws Exception;
    }

    /** One that has none. */
    public interface Command<T> {
        void apply(T object) throws Exception;
    }

    /** An operation, with the name by which a history shows it. */
    public static final class Operation<T> {
        private final String name;
        private final Query<T> work;

        private Operation(String name, Query<T> work) {
            this.name = name;
            this.work = work;
        }

        private Result apply(T object) {
            try {
                Object value = work.apply(object);
                return value instanceof Result ? (Result) value : new Result(" = ", value);
            } catch (Exception thrown) {
                return new Result(" throws ", thrown.getClass().getName());
            }
        }
    }

    /** Results are compared by equals, and exceptions by their classes. */
    private static final class Result {
        private final String verb;
        private final Object value;

        Result(String verb, Object value) {
            this.verb = verb;
            this.value = value;
        }

        boolean matches(Result other) {
            return other != null && verb.equals(other.verb)
                    && Objects.deepEquals(value, other.value);
        }

        String text() {
            String all = Arrays.deepToString(new Object[] {value});
            return verb + all.substring(1, all.length() - 1);
        }
    }

    /** An operation whose result counts. */
    public static <T> Operation<T> call(String name, Query<T> query) {
        return new Operation<>(name, query);
    }

    /** An operation without a result. */
    public static <T> Operation<T> run(String name, Command<T> command) {
        return new Operation<>(name, object -> {
            command.apply(object);
            return new Result("", "");
        });
    }

    /**
     * Gives each list of operations to a thread, all on one new object. Throws an AssertionError if
     * no sequential order of the operations explains their results.
     */
    @SafeVarargs
    public static <T> void check(Supplier<? extends T> factory, List<Operation<T>>... threads) {
        List<List<Operation<T>>> all = new ArrayList<>();
        for (List<Operation<T>> operations : threads) {
            if (operations.size() > MOST_OPERATIONS || threads.length > MOST_THREADS) {
                refuseSize();
            }
            all.add(new ArrayList<>(operations));
        }
        try {
            Orders<T> orders = new Orders<>(factory, all);
            orders.tryAll();
            History<T> history = new History<>(all);
            history.record(factory.get());
            if (!history.isExplained(orders, 0, 0)) {
                throw new AssertionError("not linearizable: " + history.text());
            }
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }

    private static long unit(int thread) {
        return 1L << BITS * thread;
    }

    private static int count(long progress, int thread) {
        return (int) (progress >>> BITS * thread) & MOST_OPERATIONS;
    }

    private static void refuseSize() {
        throw new IllegalArgumentException("too many threads or operations");
    }

    private static void refuseChance() {
        throw new IllegalArgumentException("one order of operations gives unequal results");
    }

    private static void awaitEndOrStandstill(Thread thread) throws InterruptedException {
        do {
            thread.join(PATIENCE_MILLIS);
        } while (thread.getState() == Thread.State.RUNNABLE);
    }

    private static long advance(AtomicLong progress, long amount) {
        return progress.addAndGet(amount);
    }

    /** The sequential orders, as a tree of their prefixes. A blocked operation has no child. */
    private static final class Orders<T> implements Runnable {
        private final Supplier<? extends T> factory;
        private final List<List<Operation<T>>> threads;
        private final List<Result> results = new ArrayList<>();

        /** By a prefix times the number of threads, plus a thread: the longer prefix, or zero. */
        private int[] children;
        /** For each prefix, where it is among the children, and which of the results it ends in. */
        private int[] origins = new int[1];
        private int[] endings = new int[1];
        private int prefixes = 1;
        private int next;

        Orders(Supplier<? extends T> factory, List<List<Operation<T>>> threads) {
            this.factory = factory;
            this.threads = threads;
            children = new int[threads.size()];
        }

        /** A thread that blocks is left behind, and another goes on. */
        void tryAll() throws InterruptedException {
            while (hasMore()) {
                Thread worker = new Thread(this, "sequential");
                worker.setDaemon(true);
                worker.start();
                awaitEndOrStandstill(worker);
            }
        }

        private synchronized boolean hasMore() {
            return next < prefixes * threads.size();
        }

        private synchronized int take() {
            return hasMore() ? next++ : -1;
        }

        @Override
        public void run() {
            for (int child = take(); child >= 0; child = take()) {
                int[] path = pathTo(child);
                if (path != null) {
                    follow(path);
                }
            }
        }

        /** The children that lead there. Null, if its thread has no operation left. */
        private synchronized int[] pathTo(int child) {
            int length = 0;
            int own = 0;
            int[] path = new int[MOST_OPERATIONS * threads.size() + 1];
            for (int step = child; step >= 0; step = parent(step)) {
                path[path.length - ++length] = step;
                own += step % threads.size() == child % threads.size() ? 1 : 0;
            }
            return own > threads.get(child % threads.size()).size()
                    ? null : Arrays.copyOfRange(path, path.length - length, path.length);
        }

        private int parent(int child) {
            return child < threads.size() ? -1 : origins[child / threads.size()];
        }

        private void follow(int[] path) {
            T object = factory.get();
            int[] done = new int[threads.size()];
            for (int child : path) {
                int thread = child % threads.size();
                note(child, threads.get(thread).get(done[thread]++).apply(object));
            }
        }

        private synchronized void note(int child, Result result) {
            if (children[child] != 0) {
                if (!resultOf(children[child]).matches(result)) {
                    refuseChance();
                }
                return;
            }
            if (prefixes == MOST_PREFIXES) {
                refuseSize();
            }
            if (prefixes == origins.length) {
                origins = Arrays.copyOf(origins, 2 * prefixes);
                endings = Arrays.copyOf(endings, 2 * prefixes);
                children = Arrays.copyOf(children, 2 * prefixes * threads.size());
            }
            int ending = 0;
            while (ending < results.size() && !results.get(ending).matches(result)) {
                ending++;
            }
            if (ending == results.size()) {
                results.add(result);
            }
            origins[prefixes] = child;
            endings[prefixes] = ending;
            children[child] = prefixes++;
        }

        private Result resultOf(int prefix) {
            return results.get(endings[prefix]);
        }

        /** The prefix that this thread's next operation leads to with this result, or zero. */
        synchronized int after(int prefix, int thread, Result result) {
            int longer = children[prefix * threads.size() + thread];
            return longer != 0 && resultOf(longer).matches(result) ? longer : 0;
        }
    }

    /** One concurrent run. */
    private static final class History<T> {
        private final List<List<Operation<T>>> threads;
        private final AtomicLong progress = new AtomicLong();

        /** By thread and operation: what had returned when it was called, and its result. */
        private final long[][] starts;
        private final Result[][] results;

        History(List<List<Operation<T>>> threads) {
            this.threads = threads;
            starts = new long[threads.size()][];
            results = new Result[threads.size()][];
            for (int thread = 0; thread < starts.length; thread++) {
                starts[thread] = new long[threads.get(thread).size()];
                results[thread] = new Result[starts[thread].length];
            }
        }

        void record(T object) throws InterruptedException {
            Thread[] all = new Thread[starts.length];
            for (int thread = 0; thread < all.length; thread++) {
                int number = thread;
                all[thread] = new Thread(() -> perform(number, object), name(thread));
            }
            for (Thread thread : all) {
                thread.start();
            }
            for (Thread thread : all) {
                thread.join();
            }
        }

        private static String name(int thread) {
            return "T" + (thread + 1);
        }

        private void perform(int thread, T object) {
            for (int at = 0; at < starts[thread].length; at++) {
                starts[thread][at] = advance(progress, 0);
                results[thread][at] = threads.get(thread).get(at).apply(object);
                advance(progress, unit(thread));
            }
        }

        /** Whether some order that begins with this prefix has the same results. */
        boolean isExplained(Orders<T> orders, int prefix, long done) {
            boolean isWhole = true;
            for (int thread = 0; thread < starts.length; thread++) {
                int at = count(done, thread);
                if (at < starts[thread].length) {
                    isWhole = false;
                    int longer = includes(done, starts[thread][at])
                            ? orders.after(prefix, thread, results[thread][at]) : 0;
                    if (longer != 0 && isExplained(orders, longer, done + unit(thread))) {
                        return true;
                    }
                }
            }
            return isWhole;
        }

        private boolean includes(long done, long needed) {
            for (int thread = 0; thread < starts.length; thread++) {
                if (count(done, thread) < count(needed, thread)) {
                    return false;
                }
            }
            return true;
        }

        /** Each call comes as early as it can have, and each return as late. */
        String text() {
            List<String> events = new ArrayList<>();
            int[] called = new int[starts.length];
            long returned = 0;
            for (int thread = earliest(called); thread >= 0; thread = earliest(called)) {
                int at = called[thread]++;
                returned = addReturns(events, returned, starts[thread][at]);
                events.add(callText(thread, at));
            }
            addReturns(events, returned, progress.get());
            return String.join("; ", events);
        }

        /** The thread whose next call comes first, or minus one. */
        private int earliest(int[] called) {
            int first = -1;
            for (int thread = 0; thread < starts.length; thread++) {
                if (called[thread] < starts[thread].length && (first < 0
                        || starts[thread][called[thread]] < starts[first][called[first]])) {
                    first = thread;
                }
            }
            return first;
        }

        private String callText(int thread, int at) {
            return name(thread) + " calls " + threads.get(thread).get(at).name;
        }

        private long addReturns(List<String> events, long returned, long wanted) {
            for (int thread = 0; thread < starts.length; thread++) {
                for (int at = count(returned, thread); at < count(wanted, thread); at++) {
                    String whole = threads.get(thread).get(at).name + results[thread][at].text();
                    int last = events.size() - 1;
                    if (events.get(last).equals(callText(thread, at))) {
                        events.set(last, name(thread) + " does " + whole);
                    } else {
                        events.add(name(thread) + " ends " + whole);
                    }
                }
            }
            return wanted;
        }
    }
}
