// violates: nothing
/** Both threads take the monitors in the same order. */
public class LockOrderFixed {
    static int uses;

    static void use(Object outer, Object inner) {
        synchronized (outer) {
            synchronized (inner) {
                uses++;
            }
        }
    }

    public static void main(String[] args) {
        Object left = new Object();
        Object right = new Object();
        new Thread(() -> use(left, right)).start();
        use(left, right);
    }
}
