// violates: race
/** The first check reads a plain field without the monitor. */
public class DoubleChecked {
    static Object instance;

    static Object instance() {
        if (instance == null) {
            synchronized (DoubleChecked.class) {
                if (instance == null) {
                    instance = new Object();
                }
            }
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
