/** Ends: the clock advances while it is read. */
public final class Busy {
    private Busy() {}

    public static void main(String[] args) throws Exception {
        long end = System.nanoTime() + 300_000_000;
        while (System.nanoTime() < end) {
            Thread.onSpinWait();
        }
    }
}
