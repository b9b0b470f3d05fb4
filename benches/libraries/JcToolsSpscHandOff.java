// violates: nothing
// jars: jctools-core.jar

import java.util.Queue;
import org.jctools.queues.SpscArrayQueue;

/** One producer hands two messages to one consumer, which receives them in order. */
public class JcToolsSpscHandOff {
    static String take(Queue<String> queue) {
        String message = queue.poll();
        while (message == null) {
            Thread.yield();
            message = queue.poll();
        }
        return message;
    }

    public static void main(String[] args) throws Exception {
        Queue<String> queue = new SpscArrayQueue<>(4);
        Thread producer = new Thread(() -> {
            queue.offer("first");
            queue.offer("second");
        });
        producer.start();
        String first = take(queue);
        String second = take(queue);
        producer.join();
        assert first.equals("first") && second.equals("second");
    }
}
