package basl.model;

/**
 * Hashes the keys of hash tables. An identity hash is arbitrary, yet a look-up does not depend on
 * it. So while a key is hashed a stand-in takes its place, and the result bears a mark, which tells
 * a table that it cannot know its own order.
 */
public final class Hashing {
    /**
     * The upper half of a marked hash. The lower half still depends on the key, so that a key that
     * changes while it is in a table gets lost, as it does on the JVM.
     */
    private static final int MARK = 0x5EED_0000;
    private static final int LOWER_HALF = 0xFFFF;

    private Hashing() {}

    /** The hash by which HashMap places a key, which may be null. */
    public static int of(Object key) {
        int code = key == null ? 0 : codeOf(key);
        return code ^ (code >>> 16);
    }

    /** Whether an identity took part in a hash, so that the place of its key is unknown. */
    public static boolean isByIdentity(int hash) {
        return (hash & ~LOWER_HALF) == MARK;
    }

    /** A key's hashCode, or a marked hash. */
    public static int codeOf(Object key) {
        if (key instanceof Integer
                || key instanceof String text && !IdentityTexts.isShownIn(text)) {
            return key.hashCode();
        }
        if (key instanceof Enum) {
            return marked(standIn(key));
        }
        long hashed = watch(key);
        if (hashed >= 0) {
            return (int) hashed;
        }
        if (watch(key) >= 0) {
            // The key has kept the stand-in.
            Machine.unsupported("a hashCode that caches an identity hash code");
        }
        return marked((int) hashed);
    }

    /** The hashCode in the lower half, and a negative sign if an identity took part. */
    public static long watch(Object key) {
        Thread thread = Machine.current();
        Object outerKey = thread.hashedKey;
        boolean outerIdentity = thread.hashedIdentity;
        thread.hashedIdentity = false;
        thread.hashedKey = key;
        try {
            long code = key.hashCode() & 0xFFFF_FFFFL;
            return thread.hashedIdentity ? code | Long.MIN_VALUE : code;
        } finally {
            thread.hashedKey = outerKey;
            thread.hashedIdentity = outerIdentity;
        }
    }

    /** The identity hash of a key that is equal only to itself. It costs no state. */
    public static int standIn(Object object) {
        if (object instanceof Class<?> type) {
            return type.getName().hashCode();
        }
        return object instanceof Enum<?> constant
                ? 7919 * (constant.ordinal() + 2) + standIn(constant.getClass()) : 1;
    }

    private static int marked(int code) {
        Machine.makeKnown("marksKeys");
        return MARK | ((code ^ (code >>> 16)) & LOWER_HALF);
    }
}
