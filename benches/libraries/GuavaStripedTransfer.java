// violates: deadlock
// jars: guava.jar

import com.google.common.util.concurrent.Striped;
import java.util.concurrent.locks.Lock;

/** Two opposite transfers take striped locks in argument order instead of using bulkGet. */
public class GuavaStripedTransfer {
    private static final Striped<Lock> LOCKS = Striped.lock(4);
    private static final int[] BALANCES = {100, 100};

    static void transfer(int from, int to, int amount) {
        Lock source = LOCKS.get(from);
        Lock target = LOCKS.get(to);
        source.lock();
        try {
            target.lock();
            try {
                BALANCES[from] -= amount;
                BALANCES[to] += amount;
            } finally {
                target.unlock();
            }
        } finally {
            source.unlock();
        }
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> transfer(0, 1, 10));
        other.start();
        transfer(1, 0, 20);
        other.join();
        assert BALANCES[0] + BALANCES[1] == 200;
    }
}
