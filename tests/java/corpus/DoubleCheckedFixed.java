// violates: nothing
/** The field is volatile. */
public class DoubleCheckedFixed {
    static volatile Object instance;

    static Object instance() {
        if (instance == null) {
            synchronized (DoubleCheckedFixed.class) {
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
