// violates: assertion race
/** Two threads read the same count, and one's increment overwrites the other's. */
public class LostIncrement {
    static int count;

    static void increment() {
        count++;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(LostIncrement::increment);
        other.start();
        increment();
        other.join();
        assert count == 2;
    }
}
