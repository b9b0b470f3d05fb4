import basl.Verify;

/** Holds: a synchronized block lets only one of any number of threads in at a time. */
public class SynchronizedSection {
    static final Object LOCK = new Object();
    static int inside;

    static void work() {
        synchronized (LOCK) {
            inside++;
            assert inside == 1;
            inside--;
        }
    }

    public static void main(String[] args) {
        while (Verify.choose()) {
            new Thread(SynchronizedSection::work).start();
        }
    }
}
