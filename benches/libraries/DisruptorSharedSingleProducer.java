// violates: assertion
// jars: disruptor.jar

import com.lmax.disruptor.RingBuffer;

/** Two threads publish to a single-producer ring buffer, and can claim the same slot. */
public class DisruptorSharedSingleProducer {
    static class Order {
        int amount;
    }

    static void place(RingBuffer<Order> ring, int amount) {
        long sequence = ring.next();
        try {
            ring.get(sequence).amount = amount;
        } finally {
            ring.publish(sequence);
        }
    }

    public static void main(String[] args) throws Exception {
        RingBuffer<Order> ring = RingBuffer.createSingleProducer(Order::new, 4);
        Thread other = new Thread(() -> place(ring, 10));
        other.start();
        place(ring, 20);
        other.join();
        assert ring.get(0).amount + ring.get(1).amount == 30;
    }
}
