// violates: nothing
import java.util.concurrent.locks.ReentrantLock;

/** The other thread may be in the queue, or not yet. */
public class OwnInterfaceFixed {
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
        assert length <= 1;
    }
}
