// unknown: used for more than measuring
/** A stall of two seconds breaks the assertion, although neither none nor the longest does. */
public class FloatDistance {
    public static void main(String[] args) {
        long begin = System.currentTimeMillis();
        long millis = System.currentTimeMillis() - begin;
        assert Math.abs(millis - 2000.0) > 1000;
    }
}
