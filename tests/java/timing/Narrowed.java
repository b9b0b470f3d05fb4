// unknown: overflows

/** A stall of three seconds breaks the assertion, although neither none nor the longest does. */
public class Narrowed {
    public static void main(String[] args) throws Exception {
        long begin = System.currentTimeMillis();
        long millis = System.currentTimeMillis() - begin;
        assert (int) (millis * 859_166) >= -1_000_000;
    }
}
