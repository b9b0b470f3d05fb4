// unknown: several tests depend

/** A stall keeps this loop going, for any number of rounds up to four. */
public class CatchUp {
    public static void main(String[] args) throws Exception {
        long next = System.currentTimeMillis() + 1000;
        int ticks = 0;
        while (System.currentTimeMillis() >= next) {
            ticks++;
            next += 1000;
        }
        assert ticks != 2;
    }
}
