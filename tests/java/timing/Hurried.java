// violated: AssertionError
/** A thread may be held up for longer than a short limit. */
public class Hurried {
    public static void main(String[] args) throws Exception {
        long begin = System.currentTimeMillis();
        Thread.sleep(10);
        assert System.currentTimeMillis() - begin < 1000;
    }
}
