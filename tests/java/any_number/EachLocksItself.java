import basl.Verify;

/** Violated: each Thread subclass synchronizes on itself, so two are inside at once. */
public class EachLocksItself {
    static int inside;

    static class Worker extends Thread {
        @Override
        public void run() {
            synchronized (this) {
                inside++;
                assert inside == 1;
                inside--;
            }
        }
    }

    public static void main(String[] args) {
        while (Verify.choose()) {
            new Worker().start();
        }
    }
}
