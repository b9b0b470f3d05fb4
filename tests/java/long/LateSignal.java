/** After long ordinary work, the signal can come between the check and the wait. */
public final class LateSignal {
    static final Object LOCK = new Object();
    static volatile boolean isReady;
    static int total;

    private LateSignal() {}

    static void work(int rounds) {
        for (int round = 0; round < rounds; round++) {
            synchronized (LOCK) {
                total = (total * 31 + round) % 1000;
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int rounds = Integer.parseInt(args[0]);
        new Thread(() -> {
            work(rounds);
            isReady = true;
            synchronized (LOCK) {
                LOCK.notifyAll();
            }
        }).start();
        work(rounds);
        if (!isReady) {
            synchronized (LOCK) {
                LOCK.wait();
            }
        }
        assert total >= 0;
    }
}
