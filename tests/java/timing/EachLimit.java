// unknown: several tests depend

/** A stall before the loop passes only the first limit. */
public class EachLimit {
    public static void main(String[] args) throws Exception {
        long begin = System.currentTimeMillis();
        int passed = 0;
        for (int i = 0; i < 2; i++) {
            passed |= System.currentTimeMillis() - begin > 1000 + 2000 * i ? 1 << i : 0;
        }
        assert passed != 1;
    }
}
