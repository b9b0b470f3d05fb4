package jdk.internal.misc;

import basl.model.Atomic;
import basl.model.Memory;
import basl.model.Order;
import basl.model.Patch;
import basl.model.Replace;

/** Unsafe's reads and writes. Those of the weaker orders call the volatile ones. */
@Patch("jdk.internal.misc.Unsafe")
final class AccessPatch {
    @Replace
    boolean getBoolean(Object base, long offset) {
        return Memory.getBoolean(base, offset);
    }

    @Replace
    void putBoolean(Object base, long offset, boolean value) {
        Memory.putBoolean(base, offset, value);
    }

    @Atomic
    @Order("loading")
    @Replace
    boolean getBooleanVolatile(Object base, long offset) {
        return Memory.getBoolean(base, offset);
    }

    @Atomic
    @Replace
    void putBooleanVolatile(Object base, long offset, boolean value) {
        Memory.putBoolean(base, offset, value);
    }

    @Replace
    byte getByte(Object base, long offset) {
        return Memory.getByte(base, offset);
    }

    @Replace
    void putByte(Object base, long offset, byte value) {
        Memory.putByte(base, offset, value);
    }

    @Atomic
    @Order("loading")
    @Replace
    byte getByteVolatile(Object base, long offset) {
        return Memory.getByte(base, offset);
    }

    @Atomic
    @Replace
    void putByteVolatile(Object base, long offset, byte value) {
        Memory.putByte(base, offset, value);
    }

    @Replace
    short getShort(Object base, long offset) {
        return Memory.getShort(base, offset);
    }

    @Replace
    void putShort(Object base, long offset, short value) {
        Memory.putShort(base, offset, value);
    }

    @Atomic
    @Order("loading")
    @Replace
    short getShortVolatile(Object base, long offset) {
        return Memory.getShort(base, offset);
    }

    @Atomic
    @Replace
    void putShortVolatile(Object base, long offset, short value) {
        Memory.putShort(base, offset, value);
    }

    @Replace
    char getChar(Object base, long offset) {
        return Memory.getChar(base, offset);
    }

    @Replace
    void putChar(Object base, long offset, char value) {
        Memory.putChar(base, offset, value);
    }

    @Atomic
    @Order("loading")
    @Replace
    char getCharVolatile(Object base, long offset) {
        return Memory.getChar(base, offset);
    }

    @Atomic
    @Replace
    void putCharVolatile(Object base, long offset, char value) {
        Memory.putChar(base, offset, value);
    }

    @Replace
    int getInt(Object base, long offset) {
        return Memory.getInt(base, offset);
    }

    @Replace
    void putInt(Object base, long offset, int value) {
        Memory.putInt(base, offset, value);
    }

    @Atomic
    @Order("loading")
    @Replace
    int getIntVolatile(Object base, long offset) {
        return Memory.getInt(base, offset);
    }

    @Atomic
    @Replace
    void putIntVolatile(Object base, long offset, int value) {
        Memory.putInt(base, offset, value);
    }

    @Replace
    long getLong(Object base, long offset) {
        return Memory.getLong(base, offset);
    }

    @Replace
    void putLong(Object base, long offset, long value) {
        Memory.putLong(base, offset, value);
    }

    @Atomic
    @Order("loading")
    @Replace
    long getLongVolatile(Object base, long offset) {
        return Memory.getLong(base, offset);
    }

    @Atomic
    @Replace
    void putLongVolatile(Object base, long offset, long value) {
        Memory.putLong(base, offset, value);
    }

    @Replace
    float getFloat(Object base, long offset) {
        return Memory.getFloat(base, offset);
    }

    @Replace
    void putFloat(Object base, long offset, float value) {
        Memory.putFloat(base, offset, value);
    }

    @Atomic
    @Order("loading")
    @Replace
    float getFloatVolatile(Object base, long offset) {
        return Memory.getFloat(base, offset);
    }

    @Atomic
    @Replace
    void putFloatVolatile(Object base, long offset, float value) {
        Memory.putFloat(base, offset, value);
    }

    @Replace
    double getDouble(Object base, long offset) {
        return Memory.getDouble(base, offset);
    }

    @Replace
    void putDouble(Object base, long offset, double value) {
        Memory.putDouble(base, offset, value);
    }

    @Atomic
    @Order("loading")
    @Replace
    double getDoubleVolatile(Object base, long offset) {
        return Memory.getDouble(base, offset);
    }

    @Atomic
    @Replace
    void putDoubleVolatile(Object base, long offset, double value) {
        Memory.putDouble(base, offset, value);
    }

    @Replace
    Object getReference(Object base, long offset) {
        return Memory.getReference(base, offset);
    }

    @Replace
    void putReference(Object base, long offset, Object value) {
        Memory.putReference(base, offset, value);
    }

    @Atomic
    @Order("loading")
    @Replace
    Object getReferenceVolatile(Object base, long offset) {
        return Memory.getReference(base, offset);
    }

    @Atomic
    @Replace
    void putReferenceVolatile(Object base, long offset, Object value) {
        Memory.putReference(base, offset, value);
    }
}
