import basl.Verify;

/** Holds: double-checked locking on a volatile field makes one instance, fully initialised. */
public class CheckedTwice {
    static volatile CheckedTwice instance;
    static int created;
    private int size = 42;

    static CheckedTwice get() {
        if (instance == null) {
            synchronized (CheckedTwice.class) {
                if (instance == null) {
                    created++;
                    assert created == 1;
                    instance = new CheckedTwice();
                }
            }
        }
        return instance;
    }

    static void work() {
        assert get().size == 42;
    }

    public static void main(String[] args) {
        while (Verify.choose()) {
            new Thread(CheckedTwice::work).start();
        }
    }
}
