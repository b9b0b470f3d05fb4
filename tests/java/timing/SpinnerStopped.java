// holds: a time-out of 5s or more
/** A spin that another thread ends takes no time. */
public class SpinnerStopped {
    static volatile boolean isStopped;

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            while (!isStopped) {
                Thread.onSpinWait();
            }
        });
        worker.start();
        new Thread(() -> isStopped = true).start();
        worker.join(10_000);
        assert !worker.isAlive();
    }
}
