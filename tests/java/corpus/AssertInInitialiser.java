// violates: deadlock
/** An assertion waits for its class, whose initialiser waits for the thread that asserts. */
public class AssertInInitialiser {
    static class Task implements Runnable {
        static {
            Thread thread = new Thread(new Task());
            thread.start();
            try {
                thread.join();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }

        private int size = 1;

        @Override
        public void run() {
            assert size == 1;
        }
    }

    public static void main(String[] args) {
        new Task();
    }
}
