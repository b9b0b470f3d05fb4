// violates: nothing
/** Each thread gets an array of its own. */
public class SharedThreadLocalFixed {
    static final ThreadLocal<int[]> SCRATCH = ThreadLocal.withInitial(() -> new int[1]);

    static void use(int value) {
        SCRATCH.get()[0] = value;
        assert SCRATCH.get()[0] == value;
    }

    public static void main(String[] args) {
        new Thread(() -> use(1)).start();
        use(2);
    }
}
