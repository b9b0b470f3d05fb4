// violates: assertion
// jars: HikariCP.jar slf4j-api.jar slf4j-nop.jar

import com.zaxxer.hikari.util.ConcurrentBag;
import com.zaxxer.hikari.util.ConcurrentBag.IConcurrentBagEntry;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Two threads give a bag's entry back before they have finished with it, and so can share it. */
public class HikariBagUseAfterRequite {
    static class Entry implements IConcurrentBagEntry {
        final AtomicInteger users = new AtomicInteger();
        private final AtomicInteger state = new AtomicInteger(STATE_NOT_IN_USE);

        @Override
        public boolean compareAndSet(int expected, int next) {
            return state.compareAndSet(expected, next);
        }

        @Override
        public void setState(int next) {
            state.set(next);
        }

        @Override
        public int getState() {
            return state.get();
        }
    }

    static void use(ConcurrentBag<Entry> bag) {
        try {
            Entry entry = bag.borrow(1, TimeUnit.SECONDS);
            if (entry != null) {
                int users = entry.users.incrementAndGet();
                bag.requite(entry);
                entry.users.decrementAndGet();
                assert users == 1;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    public static void main(String[] args) throws Exception {
        try (ConcurrentBag<Entry> bag = new ConcurrentBag<>(waiting -> {})) {
            bag.add(new Entry());
            Thread other = new Thread(() -> use(bag));
            other.start();
            use(bag);
            other.join();
        }
    }
}
