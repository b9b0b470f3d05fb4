package basl.model;

/** The accesses that order less than volatile ones do, which the checker takes them for. */
public final class WeakOrders {
    private WeakOrders() {}

    public static void doubt() {
        Machine.doubt("a plain or opaque access of an atomic orders nothing; use get and set");
    }

    /** The program's own calls. */
    @From("program")
    @Patch({
        "java.util.concurrent.atomic.AtomicBoolean",
        "java.util.concurrent.atomic.AtomicInteger",
        "java.util.concurrent.atomic.AtomicIntegerArray",
        "java.util.concurrent.atomic.AtomicLong",
        "java.util.concurrent.atomic.AtomicLongArray",
        "java.util.concurrent.atomic.AtomicReference",
        "java.util.concurrent.atomic.AtomicReferenceArray",
    })
    static final class AtomicsPatch {
        @Before({"getPlain", "setPlain", "getOpaque", "setOpaque", "weakCompareAndSet",
            "weakCompareAndSetPlain"})
        static void access() {
            doubt();
        }
    }
}
