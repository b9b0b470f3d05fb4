package jdk.internal.misc;

import basl.model.Getter;
import basl.model.Linked;
import basl.model.Machine;
import basl.model.Memory;
import basl.model.Patch;
import basl.model.Replace;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;

/** The rest of what is native in Unsafe: the layout of objects, classes, and parking. */
@Patch("jdk.internal.misc.Unsafe")
final class UnsafePatch {
    @Replace
    long objectFieldOffset1(Class<?> owner, String name) {
        return Memory.offsetOf(owner, name);
    }

    @Replace({"objectFieldOffset0", "staticFieldOffset0"})
    long offsetOf(Field field) {
        return Memory.offsetOf(field.getDeclaringClass(), field.getName());
    }

    @Replace
    Object staticFieldBase0(Field field) {
        return field.getDeclaringClass();
    }

    @Replace
    int arrayBaseOffset0(Class<?> type) {
        return Memory.FIRST_ELEMENT;
    }

    @Replace
    int arrayIndexScale0(Class<?> type) {
        return Memory.sizeOf(type.getComponentType());
    }

    @Replace
    void setMemory0(Object base, long offset, long count, byte value) {
        for (int i = 0; i < count; i++) {
            Memory.putByte(base, offset + i, value);
        }
    }

    @Replace
    void copyMemory0(Object source, long from, Object target, long to, long count) {
        copySwapMemory0(source, from, target, to, count, 1);
    }

    @Replace
    void copySwapMemory0(Object source, long from, Object target, long to, long count, long size) {
        byte[] bytes = new byte[(int) count];
        for (int i = 0; i < count; i++) {
            bytes[i ^ (int) size - 1] = Memory.getByte(source, from + i);
        }
        for (int i = 0; i < count; i++) {
            Memory.putByte(target, to + i, bytes[i]);
        }
    }

    @Replace
    void loadFence() {
        Machine.fence(true, false);
    }

    @Replace
    void storeFence() {
        Machine.fence(false, true);
    }

    @Replace
    void fullFence() {
        Machine.fence(true, true);
    }

    @Replace
    boolean shouldBeInitialized0(Class<?> type) {
        return true;
    }

    @Replace
    void ensureClassInitialized0(Class<?> type) {
        ClassPatch.of(type).initialise();
    }

    @Replace
    Object allocateInstance(Class<?> type) throws InstantiationException {
        if (Modifier.isAbstract(type.getModifiers())) {
            throw new InstantiationException(type.getName());
        }
        return Linked.allocate(ClassPatch.of(type).number);
    }

    @Replace
    void throwException(Throwable thrown) throws Throwable {
        throw thrown;
    }

    @Replace
    void park(boolean isAbsolute, long time) {
        Parking.park(isAbsolute, time);
    }

    @Replace
    void unpark(Object thread) {
        Parking.unpark((Thread) thread);
    }

    /** The virtual machine writes these after the class is initialised. */
    @Patch("jdk.internal.misc.UnsafeConstants")
    static final class ConstantsPatch {
        private static final int PAGE_BYTES = 4096;

        @Getter("ADDRESS_SIZE0")
        static int addressSize() {
            return Long.BYTES;
        }

        @Getter("PAGE_SIZE")
        static int pageSize() {
            return PAGE_BYTES;
        }

        @Getter("UNALIGNED_ACCESS")
        static boolean allowsUnaligned() {
            return true;
        }
    }

    /** A long can be compared and set at once. */
    @Patch("java.util.concurrent.atomic.AtomicLong")
    static final class LongPatch {
        @Replace("VMSupportsCS8")
        static boolean isAtomic() {
            return true;
        }
    }

    /** An intrinsic, whose caller compares what it leaves, unless an element has 8 bytes. */
    @Patch("jdk.internal.util.ArraysSupport")
    static final class MismatchPatch {
        @Replace
        static int vectorizedMismatch(Object one, long oneOffset, Object other, long otherOffset,
                int length, int scale) {
            if (1 << scale < Long.BYTES) {
                return ~length;
            }
            for (int i = 0; i < length; i++) {
                long offset = (long) i * Long.BYTES;
                if (Memory.getLong(one, oneOffset + offset)
                        != Memory.getLong(other, otherOffset + offset)) {
                    return i;
                }
            }
            return ~0;
        }
    }
}
