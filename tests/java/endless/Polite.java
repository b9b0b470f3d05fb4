import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Goes on for ever: each thread gives its lock back when it finds the other one taken. */
public final class Polite {
    private Polite() {}

    static void takeBoth(Lock first, Lock second) {
        while (true) {
            first.lock();
            boolean hasBoth = second.tryLock();
            first.unlock();
            if (hasBoth) {
                second.unlock();
                return;
            }
        }
    }

    public static void main(String[] args) {
        Lock left = new ReentrantLock();
        Lock right = new ReentrantLock();
        new Thread(() -> takeBoth(left, right)).start();
        takeBoth(right, left);
    }
}
