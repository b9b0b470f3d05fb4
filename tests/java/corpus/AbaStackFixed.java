// violates: nothing
/** A stamp shows that the top has changed in between. */
import java.util.concurrent.atomic.AtomicStampedReference;

public class AbaStackFixed {
    static class Node {
        volatile Node next;
        volatile boolean isTaken;
    }

    static final AtomicStampedReference<Node> TOP = new AtomicStampedReference<>(null, 0);

    static void push(Node node) {
        int[] stamp = new int[1];
        Node top;
        do {
            top = TOP.get(stamp);
            node.next = top;
        } while (!TOP.compareAndSet(top, node, stamp[0], stamp[0] + 1));
    }

    static Node pop() {
        int[] stamp = new int[1];
        Node top;
        do {
            top = TOP.get(stamp);
        } while (!TOP.compareAndSet(top, top.next, stamp[0], stamp[0] + 1));
        return top;
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < 4; i++) {
            push(new Node());
        }
        Thread other = new Thread(() -> {
            Node borrowed = pop();
            pop().isTaken = true;
            push(borrowed);
        });
        other.start();
        pop();
        other.join();
        assert !pop().isTaken;
    }
}
