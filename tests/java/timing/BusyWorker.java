// holds: the clock advances
/** Spinning on the clock takes its time, and not much more. */
public class BusyWorker {
    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            long end = System.nanoTime() + 150_000_000;
            while (System.nanoTime() - end < 0) {
                Thread.onSpinWait();
            }
        });
        worker.start();
        worker.join(30_000);
        assert !worker.isAlive();
    }
}
