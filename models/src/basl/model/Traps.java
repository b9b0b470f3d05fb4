package basl.model;

/** What the virtual machine throws when an instruction cannot go on. */
final class Traps {
    private Traps() {}

    static void onNull() {
        throw new NullPointerException(VagueMessages.NULL);
    }

    static void onIndex(int index, int length) {
        throw new ArrayIndexOutOfBoundsException(outOfBounds(index, length));
    }

    @Pure
    private static String outOfBounds(int index, int length) {
        return "Index " + index + " out of bounds for length " + length;
    }

    static void onSize(int size) {
        throw new NegativeArraySizeException(String.valueOf(size));
    }

    static void onDivision() {
        throw new ArithmeticException("/ by zero");
    }

    static void onCast(Object value) {
        throw new ClassCastException(miscast(value));
    }

    @Pure
    private static String miscast(Object value) {
        return "class " + value.getClass().getName() + VagueMessages.CAST;
    }

    static void onStore(Object value) {
        throw new ArrayStoreException(value.getClass().getName());
    }

    static void onMonitor() {
        throw new IllegalMonitorStateException("current thread is not owner");
    }

    static void onOnce() {
        throw new NoClassDefFoundError(VagueMessages.INITIALISER);
    }

    /** An AssertionError is a violation even if it is caught. */
    static void beforeThrow(Throwable thrown) {
        if (thrown instanceof AssertionError) {
            Machine.fail("assertion", thrown);
        }
    }

    /** What a class's first use throws when its static initialiser has thrown. */
    static Throwable fromInitialiser(Throwable thrown) {
        return thrown instanceof Error ? thrown : new ExceptionInInitializerError(thrown);
    }
}
