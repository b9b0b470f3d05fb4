// violated: AssertionError
/** The date is not known. */
public class Expiry {
    public static void main(String[] args) throws Exception {
        assert System.currentTimeMillis() < 2_000_000_000_000L;
    }
}
