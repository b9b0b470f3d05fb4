// violates: assertion race
/** Two threads both find no instance, and each makes one. */
public class LazySingleton {
    static Object instance;

    static Object instance() {
        if (instance == null) {
            instance = new Object();
        }
        return instance;
    }

    public static void main(String[] args) throws InterruptedException {
        Object[] seen = new Object[1];
        Thread other = new Thread(() -> seen[0] = instance());
        other.start();
        Object own = instance();
        other.join();
        assert own == seen[0];
    }
}
