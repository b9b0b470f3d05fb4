// holds: the clock advances

/** A loop may test the clock until its time is up. */
public class GivesUp {
    public static void main(String[] args) throws Exception {
        long deadline = System.currentTimeMillis() + 300;
        int rounds = 0;
        while (System.currentTimeMillis() < deadline) {
            Thread.sleep(100);
            rounds++;
        }
        assert rounds <= 3;
    }
}
