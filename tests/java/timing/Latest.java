// unknown: used for more than measuring

/** A stall of two seconds breaks the assertion, although neither none nor the longest does. */
public class Latest {
    public static void main(String[] args) {
        long begin = System.currentTimeMillis();
        long end = System.currentTimeMillis();
        long latest = Math.max(end, begin + 2000);
        assert 2 * latest - end > begin + 3000;
    }
}
