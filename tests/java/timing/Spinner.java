// violated: times out after 10s
/** Nor does one that spins. */
public class Spinner {
    static volatile boolean isStopped;

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            while (!isStopped) {
                Thread.onSpinWait();
            }
        });
        worker.start();
        worker.join(10_000);
        boolean hasEnded = !worker.isAlive();
        isStopped = true;
        assert hasEnded;
    }
}
