// unknown: used for more than measuring
/** A stall of two seconds breaks the assertion, although neither none nor the longest does. */
public class Larger {
    public static void main(String[] args) {
        long begin = System.currentTimeMillis();
        long millis = System.currentTimeMillis() - begin;
        assert Math.max(millis - 2000, 2000 - millis) > 1000;
    }
}
