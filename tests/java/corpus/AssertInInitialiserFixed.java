// violates: nothing
/** The initialiser does not wait. */
public class AssertInInitialiserFixed {
    static class Task implements Runnable {
        static {
            Thread thread = new Thread(new Task());
            thread.start();
            try {
                Thread.sleep(1);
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
