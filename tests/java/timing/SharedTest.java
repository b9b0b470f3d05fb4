// unknown: several tests depend

/** A stall of two seconds breaks the assertion, although neither none nor the longest does. */
public class SharedTest {
    static boolean isBelow(long time, long limit) {
        return time < limit;
    }

    public static void main(String[] args) throws Exception {
        long begin = System.currentTimeMillis();
        long millis = System.currentTimeMillis() - begin;
        assert isBelow(millis, 1000) || !isBelow(millis, 3000);
    }
}
