// violates: nothing
/** The thread is started last. */
public class EscapingThisFixed {
    private int limit;

    EscapingThisFixed() {
        limit = 4;
        new Thread(this::check).start();
    }

    void check() {
        assert limit == 4;
    }

    public static void main(String[] args) {
        new EscapingThisFixed();
    }
}
