// --check Locks
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class LockDeep {
    public static void main(String[] args) throws Exception {
        Lock lock = new ReentrantLock(); // possible
        for (int round = 0; round < 9; round++) {
            lock.lock(); // possible
        }
    }
}
