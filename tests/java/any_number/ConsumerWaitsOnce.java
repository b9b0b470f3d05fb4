import basl.Verify;

/** Violated: a woken consumer does not test again, so two consumers take one producer's item. */
public class ConsumerWaitsOnce {
    private int count;

    synchronized void put() {
        count++;
        notify();
    }

    synchronized void take() {
        try {
            if (count == 0) {
                wait();
            }
        } catch (InterruptedException e) {
            return;
        }
        count--;
        assert count >= 0;
    }

    public static void main(String[] args) {
        ConsumerWaitsOnce buffer = new ConsumerWaitsOnce();
        while (Verify.choose()) {
            if (Verify.choose()) {
                new Thread(buffer::put).start();
            } else {
                new Thread(buffer::take).start();
            }
        }
    }
}
