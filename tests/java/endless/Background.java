/** Ends: a daemon that spins does not keep the program alive. */
public final class Background {
    static volatile boolean beat;

    private Background() {}

    public static void main(String[] args) throws Exception {
        Thread daemon = new Thread(() -> {
            while (true) {
                beat = !beat;
            }
        });
        daemon.setDaemon(true);
        daemon.start();
    }
}
