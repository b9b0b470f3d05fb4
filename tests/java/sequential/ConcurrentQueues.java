import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;

/** Concurrent queues and deques, and copy-on-write collections. */
public class ConcurrentQueues {
    interface Action {
        void run() throws Exception;
    }

    /** Prints what each call gives, or the class of what it throws. */
    static void show(Callable<?>... calls) {
        for (Callable<?> call : calls) {
            try {
                System.out.print(call.call() + "; ");
            } catch (Throwable thrown) {
                System.out.print(thrown.getClass().getName() + "; ");
            }
        }
        System.out.println();
    }

    static void attempt(Action... actions) {
        for (Action action : actions) {
            show(() -> {
                action.run();
                return "returned";
            });
        }
    }

    static final TimeUnit UNIT = TimeUnit.MILLISECONDS;

    public static void main(String[] args) {
        blocking(new ArrayBlockingQueue<>(3));
        blocking(new LinkedBlockingQueue<>(3));
        blocking(new LinkedBlockingDeque<>(3));
        blocking(new PriorityBlockingQueue<>(3, Comparator.reverseOrder()));
        queue(new ConcurrentLinkedQueue<>());
        deque(new ConcurrentLinkedDeque<>());
        deque(new LinkedBlockingDeque<>());
        BlockingQueue<Integer> handoff = new SynchronousQueue<>();
        show(() -> handoff.offer(1), () -> handoff.offer(1, 1, UNIT), () -> handoff.poll(1, UNIT));
        show(() -> handoff.add(1), handoff::peek, handoff::isEmpty, () -> handoff);
        CopyOnWriteArrayList<Integer> list = new CopyOnWriteArrayList<>(List.of(1, 2));
        for (int item : list) {
            show(() -> list.addIfAbsent(item + 1), () -> list);
        }
        show(() -> new CopyOnWriteArraySet<>(List.of(2, 1, 2)));
    }

    static void queue(Queue<Integer> queue) {
        show(queue::poll, queue::peek, queue::remove, queue::element, () -> queue.offer(null));
        show(() -> queue.addAll(List.of(2, 300, 1)), queue::size, () -> queue);
        show(() -> queue.contains(300), () -> queue.remove(300), () -> queue.remove(7));
        Iterator<Integer> items = queue.iterator();
        show(queue::poll, items::next, () -> queue.add(4), items::next, items::hasNext);
        attempt(items::remove, items::remove);
        show(() -> Arrays.toString(queue.toArray(new Integer[0])));
        show(() -> queue.removeIf(item -> item > 3), queue::isEmpty);
        queue.clear();
    }

    static void blocking(BlockingQueue<Integer> queue) {
        queue(queue);
        show(() -> queue.poll(1, UNIT), () -> queue.addAll(List.of(1, 2, 3)));
        show(() -> queue.offer(4), () -> queue.offer(5, 1, UNIT), () -> queue.add(6));
        List<Integer> sink = new ArrayList<>();
        show(queue::take, () -> queue.drainTo(sink, 1), () -> sink, queue::remainingCapacity);
        Thread.currentThread().interrupt();
        show(queue::take, Thread::interrupted, () -> queue.drainTo(queue));
    }

    static void deque(Deque<Integer> deque) {
        queue(deque);
        show(deque::pop, deque::getLast, () -> deque.addAll(List.of(1, 2, 1)));
        attempt(() -> deque.push(0), () -> deque.addLast(3), () -> deque.addFirst(null));
        show(() -> deque.removeLastOccurrence(1), deque::peekLast, deque::pollFirst, () -> deque);
        Iterator<Integer> items = deque.descendingIterator();
        show(items::next, items::next, items::next, items::next);
    }
}
