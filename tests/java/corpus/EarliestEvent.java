// violates: assertion
/** Two threads read the same first entry of a sorted map before either removes it. */
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;

public class EarliestEvent {
    static final ConcurrentSkipListMap<Integer, Integer> EVENTS = new ConcurrentSkipListMap<>();
    static final AtomicInteger SUM = new AtomicInteger();

    static void handle() {
        Map.Entry<Integer, Integer> event = EVENTS.firstEntry();
        EVENTS.remove(event.getKey());
        SUM.addAndGet(event.getValue());
    }

    public static void main(String[] args) throws InterruptedException {
        EVENTS.put(20, 2);
        EVENTS.put(10, 1);
        Thread other = new Thread(EarliestEvent::handle);
        other.start();
        handle();
        other.join();
        assert SUM.get() == 3;
    }
}
