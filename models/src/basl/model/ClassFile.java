package basl.model;

import java.util.Arrays;

/** Reads a class file, by positions in it. Nothing is kept, so no state has any of this. */
public final class ClassFile {
    private static final int POOL = 8;
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    /** By tag, how many bytes an entry of the pool has, without the characters of a text. */
    private static final byte[] SIZES =
        {0, 3, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3};
    /** A member's attributes come after its flags, its name and its descriptor. */
    private static final int MEMBER_HEAD = 6;

    private final byte[] bytes;
    /** Where each entry's content is. */
    private final int[] pool;
    private final int afterPool;

    private ClassFile(byte[] bytes) {
        this.bytes = bytes;
        pool = new int[u2(POOL)];
        int at = POOL + 2;
        int index = 1;
        while (index < pool.length) {
            int tag = bytes[at];
            pool[index] = at + 1;
            at += SIZES[tag] + (tag == UTF8 ? u2(at + 1) : 0);
            index += tag == LONG || tag == DOUBLE ? 2 : 1;
        }
        afterPool = at;
    }

    /** Null for an array, a primitive type, or a class that the linker has made. */
    public static ClassFile of(Class<?> type) {
        ClassPatch known = ClassPatch.of(type);
        boolean hasNone = type.isArray() || type.isPrimitive() || known.isMade;
        return hasNone ? null : new ClassFile(Linked.classFile(known.number));
    }

    public int u1(int at) {
        return bytes[at] & 0xFF;
    }

    public int u2(int at) {
        return (bytes[at] & 0xFF) << Byte.SIZE | bytes[at + 1] & 0xFF;
    }

    public int u4(int at) {
        return u2(at) << Short.SIZE | u2(at + 2);
    }

    /** Where the content of an entry of the pool is. */
    public int entry(int index) {
        return pool[index];
    }

    /** The text at an index of the pool. */
    public String text(int index) {
        int at = pool[index] + 2;
        int end = at + u2(at - 2);
        char[] all = new char[end - at];
        int count = 0;
        while (at < end) {
            int unit = bytes[at++];
            if (unit < 0) {
                boolean hasThree = (unit & 0x20) != 0;
                unit = (unit & 0x1F) << 6 | bytes[at++] & 0x3F;
                unit = hasThree ? unit << 6 | bytes[at++] & 0x3F : unit;
            }
            all[count++] = (char) unit;
        }
        return new String(all, 0, count);
    }

    /** The text whose index is at a position. Null if either is zero. */
    public String textAt(int at) {
        return at == 0 || u2(at) == 0 ? null : text(u2(at));
    }

    /** The class whose index is at a position. Null if either is zero. */
    public Class<?> classAt(int at) {
        return at == 0 || u2(at) == 0 ? null : Descriptors.type("L" + textAt(pool[u2(at)]) + ";");
    }

    /** The classes in an attribute that lists them. */
    public Class<?>[] classesAt(int at) {
        Class<?>[] all = new Class<?>[at == 0 ? 0 : u2(at)];
        for (int i = 0; i < all.length; i++) {
            all[i] = classAt(at + 2 + 2 * i);
        }
        return all;
    }

    /** Whether the class whose index is at a position is this one. */
    public boolean isThisAt(int at) {
        return u2(at) == u2(afterPool + 2);
    }

    public int flags() {
        return u2(afterPool);
    }

    /** Where each field or each method begins, and last where they end. */
    public int[] members(boolean areMethods) {
        int at = areMethods ? last(members(false)) : afterPool + 8 + 2 * u2(afterPool + 6);
        int[] all = new int[u2(at) + 1];
        all[0] = at + 2;
        for (int i = 1; i < all.length; i++) {
            all[i] = afterAttributes(all[i - 1] + MEMBER_HEAD);
        }
        return all;
    }

    private static int last(int[] all) {
        return all[all.length - 1];
    }

    public int afterAttributes(int table) {
        int at = table + 2;
        for (int left = u2(table); left > 0; left--) {
            at += 6 + u4(at + 2);
        }
        return at;
    }

    /** Where the content of an attribute is, or zero. */
    public int attributeIn(int table, String name) {
        int at = table + 2;
        for (int left = u2(table); left > 0; left--) {
            if (u2(pool[u2(at)]) == name.length() && textAt(at).equals(name)) {
                return at + 6;
            }
            at += 6 + u4(at + 2);
        }
        return 0;
    }

    public int attribute(int member, String name) {
        return attributeIn(member + MEMBER_HEAD, name);
    }

    public int attribute(String name) {
        return attributeIn(last(members(true)), name);
    }

    /** An attribute's content, or null for zero. */
    public byte[] contentAt(int at) {
        return at == 0 ? null : Arrays.copyOfRange(bytes, at, at + u4(at - 4));
    }
}
