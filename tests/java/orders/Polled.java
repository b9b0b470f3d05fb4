// holds:
/** That it is no longer alive does. */
public class Polled {
    static int data;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            data = 1;
        });
        other.start();
        while (Thread.activeCount() > 1 || other.isAlive()) {
            Thread.yield();
        }
        assert data == 1;
    }
}
