// violates: nothing
/** The increment holds a monitor. */
public class LostIncrementFixed {
    static int count;

    static synchronized void increment() {
        count++;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(LostIncrementFixed::increment);
        other.start();
        increment();
        other.join();
        assert count == 2;
    }
}
