// violates: assertion
// jars: disruptor.jar

import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.dsl.Disruptor;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;

/** Main publishes a slot before filling it, so the handler can see an empty event. */
public class DisruptorPublishTooEarly {
    static class Order {
        int amount;
    }

    public static void main(String[] args) throws Exception {
        CompletableFuture<Integer> seen = new CompletableFuture<>();
        Disruptor<Order> disruptor =
                new Disruptor<>(Order::new, 4, Executors.defaultThreadFactory());
        disruptor.handleEventsWith((order, sequence, endOfBatch) -> seen.complete(order.amount));
        RingBuffer<Order> ring = disruptor.start();
        long slot = ring.next();
        Order next = ring.get(slot);
        ring.publish(slot);
        next.amount = 10;
        int amount = seen.get();
        disruptor.shutdown();
        assert amount == 10;
    }
}
