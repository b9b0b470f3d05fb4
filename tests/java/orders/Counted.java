// violated: Counted.data is written
/** That a thread is no longer counted orders nothing. */
public class Counted {
    static int data;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            data = 1;
        });
        other.start();
        while (Thread.activeCount() > 1) {
            Thread.yield();
        }
        assert data == 1;
    }
}
