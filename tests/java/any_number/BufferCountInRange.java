import basl.Verify;

/** Holds: producers and consumers that wait in a loop keep the count between zero and two. */
public class BufferCountInRange {
    private int count;

    synchronized void change(int delta, int blockedAt) {
        try {
            while (count == blockedAt) {
                wait();
            }
        } catch (InterruptedException e) {
            return;
        }
        count += delta;
        assert count >= 0 && count <= 2;
        notifyAll();
    }

    public static void main(String[] args) {
        BufferCountInRange buffer = new BufferCountInRange();
        while (Verify.choose()) {
            new Thread(() -> buffer.change(1, 2)).start();
            new Thread(() -> buffer.change(-1, 0)).start();
        }
    }
}
