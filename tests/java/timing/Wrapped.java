// unknown: overflows

/** A stall of two seconds breaks the assertion, although neither none nor the longest does. */
public class Wrapped {
    static long offset = Long.MIN_VALUE;

    public static void main(String[] args) throws Exception {
        long begin = System.currentTimeMillis();
        long millis = System.currentTimeMillis() - begin;
        assert millis - 1000 + offset > 2000 + offset;
    }
}
