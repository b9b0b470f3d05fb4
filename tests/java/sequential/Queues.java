import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Stack;

/** Deques, heaps, stacks and bit sets. */
public class Queues {
    static void exercise(Deque<Integer> deque) {
        for (int i = 0; i < 20; i++) {
            if (i % 3 == 0) {
                deque.addFirst(i);
            } else {
                deque.offer(i);
            }
        }
        show(deque.pop(), deque.pollLast(), deque.peek(), deque.remove(7), deque.contains(7),
                deque.descendingIterator().next(), deque, deque.toArray().length);
        deque.clear();
        show(deque.poll());
        attempt(deque::element);
    }

    public static void main(String[] args) {
        exercise(new ArrayDeque<>());
        exercise(new LinkedList<>());
        Queue<String> heap = new PriorityQueue<>(
                Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));
        heap.addAll(List.of("three", "one", "eleven", "two", "four", "a"));
        heap.remove("two");
        show(heap);
        while (!heap.isEmpty()) {
            show(heap.poll());
        }
        attempt(() -> new PriorityQueue<Object>(List.of(1, "a")));
        Stack<Character> stack = new Stack<>();
        stack.push('a');
        stack.push('b');
        show(stack.search('a'), stack.pop(), stack.peek(), stack.pop(), stack.empty());
        attempt(stack::pop);
        BitSet bits = new BitSet();
        bits.set(3);
        bits.set(62, 67);
        bits.flip(64);
        show(bits, bits.cardinality(), bits.nextSetBit(4), bits.nextClearBit(62), bits.length());
    }

    static void show(Object... values) {
        for (Object value : values) {
            System.out.print(value + " | ");
        }
        System.out.println();
    }

    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (RuntimeException thrown) {
            System.out.println(thrown.getClass().getName());
        }
    }
}
