// violates: nothing
/** Class initialisation makes the instance once. */
public class LazySingletonFixed {
    static class Holder {
        static final Object INSTANCE = new Object();
    }

    static Object instance() {
        return Holder.INSTANCE;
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
