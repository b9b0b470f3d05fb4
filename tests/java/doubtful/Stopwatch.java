// unknown: the clock can show any time
/** One history of the clock proves nothing. */
public class Stopwatch {
    public static void main(String[] args) {
        long begin = System.nanoTime();
        assert System.nanoTime() - begin != 12345;
    }
}
