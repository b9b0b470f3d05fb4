// violates: assertion
/** Two threads look at the same top element, and each then removes one. */
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;

public class PeekThenPop {
    static final Deque<Integer> STACK = new ConcurrentLinkedDeque<>();
    static final AtomicInteger SUM = new AtomicInteger();

    static void consume() {
        SUM.addAndGet(STACK.peek());
        STACK.pop();
    }

    public static void main(String[] args) throws InterruptedException {
        STACK.push(1);
        STACK.push(2);
        Thread other = new Thread(PeekThenPop::consume);
        other.start();
        consume();
        other.join();
        assert SUM.get() == 3;
    }
}
