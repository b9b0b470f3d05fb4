import basl.Verify;

/** Violated: the instance is published before it is filled in, so a second thread sees it empty. */
public class PublishedTooEarly {
    static volatile PublishedTooEarly instance;
    private volatile int size;

    static PublishedTooEarly get() {
        if (instance == null) {
            synchronized (PublishedTooEarly.class) {
                if (instance == null) {
                    instance = new PublishedTooEarly();
                    instance.size = 42;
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
            new Thread(PublishedTooEarly::work).start();
        }
    }
}
