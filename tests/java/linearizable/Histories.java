import static basl.Linearizability.call;
import static basl.Linearizability.check;
import static basl.Linearizability.run;

import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;

/** The name of each test begins with its verdict. */
class Histories {
    static final class Counter {
        private volatile int count;

        int increment() {
            return ++count;
        }
    }

    /** Treiber's. */
    static final class Stack {
        private final AtomicReference<Node> top = new AtomicReference<>();

        record Node(int item, Node next) {}

        void push(int item) {
            Node old;
            do {
                old = top.get();
            } while (!top.compareAndSet(old, new Node(item, old)));
        }

        int pop() {
            Node old;
            do {
                old = top.get();
                if (old == null) {
                    throw new IllegalStateException("empty");
                }
            } while (!top.compareAndSet(old, old.next));
            return old.item;
        }
    }

    /** Each thread sees what it has written itself, and nothing else. */
    static final class Private {
        private final ThreadLocal<Integer> value = ThreadLocal.withInitial(() -> 0);
    }

    @Test
    void violatedByALostUpdate() {
        check(Counter::new, List.of(call("increment()", Counter::increment)),
                List.of(call("increment()", Counter::increment)));
    }

    /** Some order gives these results, but not one in which the write comes first. */
    @Test
    void violatedOnlyInRealTime() {
        check(Private::new, List.of(run("set(1)", cell -> cell.value.set(1))),
                List.of(call("get()", cell -> cell.value.get())));
    }

    @Test
    void violatedByACheckThenAct() {
        check(() -> new ConcurrentHashMap<Integer, Integer>(),
                List.of(call("add(1)", map -> map.containsKey(0) ? map.get(0) : map.put(0, 1)),
                        call("get()", map -> map.get(0))),
                List.of(call("add(2)", map -> map.containsKey(0) ? map.get(0) : map.put(0, 2))));
    }

    @Test
    void holdsOfAnAtomic() {
        check(AtomicInteger::new,
                List.of(call("increment()", AtomicInteger::incrementAndGet),
                        call("get()", AtomicInteger::get)),
                List.of(call("swap(5)", count -> count.getAndSet(5))),
                List.of(call("increment()", AtomicInteger::incrementAndGet)));
    }

    @Test
    void holdsOfAStackThatThrows() {
        check(Stack::new,
                List.of(run("push(1)", stack -> stack.push(1)), call("pop()", Stack::pop)),
                List.of(call("pop()", Stack::pop), run("push(2)", stack -> stack.push(2))));
    }

    @Test
    void holdsOfAQueue() {
        check(() -> new ConcurrentLinkedQueue<Integer>(),
                List.of(call("offer(1)", queue -> queue.offer(1)),
                        call("poll()", queue -> queue.poll())),
                List.of(call("offer(2)", queue -> queue.offer(2))));
    }

    @Test
    void holdsOfOperationsThatBlock() {
        check(() -> new ArrayBlockingQueue<Integer>(1),
                List.of(run("put(1)", queue -> queue.put(1)), run("put(2)", queue -> queue.put(2))),
                List.of(call("take()", queue -> queue.take())));
    }

    @Test
    void unknownOfResultsWithoutEquals() {
        check(LongAdder::new, List.of(call("copy()", adder -> new Object())),
                List.of(run("reset()", LongAdder::reset)));
    }
}
