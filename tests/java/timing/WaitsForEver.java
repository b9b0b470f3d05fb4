// unknown: several tests depend

/** A stall of one second makes it wait(0), which has no time-out. */
public class WaitsForEver {
    public static void main(String[] args) throws Exception {
        long deadline = System.currentTimeMillis() + 1000;
        long left = deadline - System.currentTimeMillis();
        if (left >= 0) {
            synchronized (args) {
                args.wait(left);
            }
        }
    }
}
