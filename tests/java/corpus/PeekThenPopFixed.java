// violates: nothing
/** Each uses the element that it removed. */
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;

public class PeekThenPopFixed {
    static final Deque<Integer> STACK = new ConcurrentLinkedDeque<>();
    static final AtomicInteger SUM = new AtomicInteger();

    static void consume() {
        SUM.addAndGet(STACK.pop());
    }

    public static void main(String[] args) throws InterruptedException {
        STACK.push(1);
        STACK.push(2);
        Thread other = new Thread(PeekThenPopFixed::consume);
        other.start();
        consume();
        other.join();
        assert SUM.get() == 3;
    }
}
