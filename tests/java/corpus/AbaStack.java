// violates: assertion
/** A pop succeeds because the same node is on top again, though what was under it has gone. */
import java.util.concurrent.atomic.AtomicReference;

public class AbaStack {
    static class Node {
        volatile Node next;
        volatile boolean isTaken;
    }

    static final AtomicReference<Node> TOP = new AtomicReference<>();

    static void push(Node node) {
        Node top;
        do {
            top = TOP.get();
            node.next = top;
        } while (!TOP.compareAndSet(top, node));
    }

    static Node pop() {
        Node top;
        do {
            top = TOP.get();
        } while (!TOP.compareAndSet(top, top.next));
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
