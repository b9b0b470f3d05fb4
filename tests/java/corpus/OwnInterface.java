// violates: assertion
import java.util.concurrent.locks.ReentrantLock;

/** The queue of a lock shows through an interface of the program. */
public class OwnInterface {
    interface Queued {
        int getQueueLength();
    }

    static class Gate extends ReentrantLock implements Queued {}

    public static void main(String[] args) {
        Gate gate = new Gate();
        Queued queued = gate;
        gate.lock();
        new Thread(gate::lock).start();
        int length = queued.getQueueLength();
        gate.unlock();
        assert length == 0;
    }
}
