/** Two threads take turns for many rounds. The last turn is handed over without its lock. */
public final class LateHandOff {
    static final Object LOCK = new Object();
    static volatile int turn;

    private LateHandOff() {}

    static void play(int parity, int rounds) {
        for (int round = parity; round < rounds; round += 2) {
            synchronized (LOCK) {
                while (turn != round) {
                    await();
                }
                turn++;
                LOCK.notifyAll();
            }
        }
    }

    static void await() {
        try {
            LOCK.wait();
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }

    public static void main(String[] args) {
        int rounds = 2 * Integer.parseInt(args[0]);
        new Thread(() -> play(1, rounds)).start();
        play(0, rounds);
        if (turn < rounds) {
            synchronized (LOCK) {
                await();
            }
        }
    }
}
