// violates: nothing
// jars: disruptor.jar

import com.lmax.disruptor.dsl.Disruptor;
import com.lmax.disruptor.util.DaemonThreadFactory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Main publishes two events, and the handler's thread adds them up. */
public class DisruptorPublishConsume {
    static class Order {
        int amount;
    }

    public static void main(String[] args) throws Exception {
        AtomicInteger total = new AtomicInteger();
        CountDownLatch handled = new CountDownLatch(2);
        Disruptor<Order> disruptor = new Disruptor<>(Order::new, 4, DaemonThreadFactory.INSTANCE);
        disruptor.handleEventsWith((order, sequence, endOfBatch) -> {
            total.addAndGet(order.amount);
            handled.countDown();
        });
        disruptor.start();
        disruptor.publishEvent((order, sequence) -> order.amount = 10);
        disruptor.publishEvent((order, sequence) -> order.amount = 20);
        handled.await();
        disruptor.shutdown();
        assert total.get() == 30;
    }
}
