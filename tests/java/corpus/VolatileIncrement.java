// violates: assertion
/** A volatile field has no data race, but incrementing it is still two steps. */
public class VolatileIncrement {
    static volatile int count;

    public static void main(String[] args) throws InterruptedException {
        Thread first = new Thread(() -> count++);
        Thread second = new Thread(() -> count++);
        first.start();
        second.start();
        first.join();
        second.join();
        assert count == 2;
    }
}
