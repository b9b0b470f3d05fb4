// unknown: several tests depend
/** Neither no stall nor the longest falls between the two. */
public class Window {
    public static void main(String[] args) throws Exception {
        long begin = System.nanoTime();
        long nanos = System.nanoTime() - begin;
        assert nanos < 1_000_000 || nanos > 2_000_000;
    }
}
