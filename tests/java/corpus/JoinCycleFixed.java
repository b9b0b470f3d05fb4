// violates: nothing
/** Only one of the threads waits for the other. */
public class JoinCycleFixed {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        Thread other = new Thread(() -> {
            try {
                main.join();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
        other.start();
    }
}
