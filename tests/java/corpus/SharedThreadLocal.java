// violates: assertion race
/** Every thread's own value is the same array. */
public class SharedThreadLocal {
    static final int[] ONLY = new int[1];
    static final ThreadLocal<int[]> SCRATCH = ThreadLocal.withInitial(() -> ONLY);

    static void use(int value) {
        SCRATCH.get()[0] = value;
        assert SCRATCH.get()[0] == value;
    }

    public static void main(String[] args) {
        new Thread(() -> use(1)).start();
        use(2);
    }
}
