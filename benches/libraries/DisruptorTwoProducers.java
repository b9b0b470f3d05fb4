// violates: nothing
// jars: disruptor.jar

import com.lmax.disruptor.EventPoller;
import com.lmax.disruptor.RingBuffer;
import java.util.concurrent.atomic.AtomicInteger;

/** Two threads publish to a multi-producer ring buffer, and a poller finds both events. */
public class DisruptorTwoProducers {
    static class Order {
        int amount;
    }

    static void place(RingBuffer<Order> ring, int amount) {
        ring.publishEvent((order, sequence) -> order.amount = amount);
    }

    public static void main(String[] args) throws Exception {
        RingBuffer<Order> ring = RingBuffer.createMultiProducer(Order::new, 4);
        EventPoller<Order> poller = ring.newPoller();
        ring.addGatingSequences(poller.getSequence());
        Thread other = new Thread(() -> place(ring, 10));
        other.start();
        place(ring, 20);
        other.join();
        AtomicInteger total = new AtomicInteger();
        poller.poll((order, sequence, endOfBatch) -> {
            total.addAndGet(order.amount);
            return true;
        });
        assert total.get() == 30;
    }
}
