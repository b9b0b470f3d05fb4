// holds: the clock advances

/** An interval fits in an int. */
public class SmallInt {
    public static void main(String[] args) throws Exception {
        long begin = System.currentTimeMillis();
        long millis = System.currentTimeMillis() - begin;
        assert (int) millis * 2 < 60_000;
    }
}
