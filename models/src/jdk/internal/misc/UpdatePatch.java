package jdk.internal.misc;

import basl.model.Atomic;
import basl.model.Memory;
import basl.model.Patch;
import basl.model.Replace;

/** Unsafe's atomic updates that are native, or that the virtual machine makes one instruction. */
@Patch("jdk.internal.misc.Unsafe")
final class UpdatePatch {
    @Atomic
    @Replace
    int compareAndExchangeInt(Object base, long offset, int expected, int value) {
        int found = Memory.getInt(base, offset);
        if (found == expected) {
            Memory.putInt(base, offset, value);
        }
        return found;
    }

    @Replace
    boolean compareAndSetInt(Object base, long offset, int expected, int value) {
        return compareAndExchangeInt(base, offset, expected, value) == expected;
    }

    @Atomic
    @Replace
    int getAndSetInt(Object base, long offset, int value) {
        int found = Memory.getInt(base, offset);
        Memory.putInt(base, offset, value);
        return found;
    }

    @Atomic
    @Replace
    int getAndAddInt(Object base, long offset, int more) {
        int found = Memory.getInt(base, offset);
        Memory.putInt(base, offset, found + more);
        return found;
    }

    @Atomic
    @Replace
    long compareAndExchangeLong(Object base, long offset, long expected, long value) {
        long found = Memory.getLong(base, offset);
        if (found == expected) {
            Memory.putLong(base, offset, value);
        }
        return found;
    }

    @Replace
    boolean compareAndSetLong(Object base, long offset, long expected, long value) {
        return compareAndExchangeLong(base, offset, expected, value) == expected;
    }

    @Atomic
    @Replace
    long getAndSetLong(Object base, long offset, long value) {
        long found = Memory.getLong(base, offset);
        Memory.putLong(base, offset, value);
        return found;
    }

    @Atomic
    @Replace
    long getAndAddLong(Object base, long offset, long more) {
        long found = Memory.getLong(base, offset);
        Memory.putLong(base, offset, found + more);
        return found;
    }

    @Atomic
    @Replace
    Object compareAndExchangeReference(Object base, long offset, Object expected, Object value) {
        Object found = Memory.getReference(base, offset);
        if (found == expected) {
            Memory.putReference(base, offset, value);
        }
        return found;
    }

    @Replace
    boolean compareAndSetReference(Object base, long offset, Object expected, Object value) {
        return compareAndExchangeReference(base, offset, expected, value) == expected;
    }

    @Atomic
    @Replace
    Object getAndSetReference(Object base, long offset, Object value) {
        Object found = Memory.getReference(base, offset);
        Memory.putReference(base, offset, value);
        return found;
    }

    @Atomic
    @Replace
    byte compareAndExchangeByte(Object base, long offset, byte expected, byte value) {
        byte found = Memory.getByte(base, offset);
        if (found == expected) {
            Memory.putByte(base, offset, value);
        }
        return found;
    }

    @Atomic
    @Replace
    short compareAndExchangeShort(Object base, long offset, short expected, short value) {
        short found = Memory.getShort(base, offset);
        if (found == expected) {
            Memory.putShort(base, offset, value);
        }
        return found;
    }
}
