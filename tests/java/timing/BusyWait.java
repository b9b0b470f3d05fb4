// violated: AssertionError
/** A loop that waits for the clock ends, however long it waits. */
public class BusyWait {
    public static void main(String[] args) throws Exception {
        long end = System.currentTimeMillis() + 20_000;
        while (System.currentTimeMillis() < end) {
            Thread.onSpinWait();
        }
        assert false;
    }
}
