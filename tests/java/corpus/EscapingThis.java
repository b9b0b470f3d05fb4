// violates: assertion race
/** A constructor starts a thread before it has set the field that the thread reads. */
public class EscapingThis {
    private int limit;

    EscapingThis() {
        new Thread(this::check).start();
        limit = 4;
    }

    void check() {
        assert limit == 4;
    }

    public static void main(String[] args) {
        new EscapingThis();
    }
}
