// unknown: used for more than measuring
/** A stall of two seconds breaks the assertion, although neither none nor the longest does. */
public class Rounded {
    public static void main(String[] args) {
        long begin = System.currentTimeMillis();
        long millis = System.currentTimeMillis() - begin;
        assert millis - millis / 4999 * 4999 < 100;
    }
}
