package java.lang.reflect;

import basl.model.Boxes;
import basl.model.Memory;
import jdk.internal.reflect.FieldAccessor;

/** Reads and writes a field, once access to it has been checked. */
record Variable(Field field, boolean mayChangeFinal) implements FieldAccessor {
    private long offsetIn(Object object) {
        Class<?> owner = field.getDeclaringClass();
        if (Modifier.isStatic(field.getModifiers())) {
            ClassPatch.of(owner).initialise();
        } else if (!owner.isAssignableFrom(object.getClass())) {
            throw new IllegalArgumentException(refusal(object));
        }
        return Memory.offsetOf(owner, field.getName());
    }

    private String refusal(Object value) {
        int modifiers = field.getModifiers();
        return "Can not set " + (Modifier.isStatic(modifiers) ? "static " : "")
                + (Modifier.isFinal(modifiers) ? "final " : "") + field.getType().getName()
                + " field " + field.getDeclaringClass().getName() + "." + field.getName() + " to "
                + (value == null ? "null value" : value.getClass().getName());
    }

    @Override
    public Object get(Object object) {
        long offset = offsetIn(object);
        Class<?> type = field.getType();
        return type.isPrimitive()
                ? Boxes.fromBits(type, Memory.getLong(object, offset))
                : Memory.getReference(object, offset);
    }

    @Override
    public void set(Object object, Object value) throws IllegalAccessException {
        long offset = offsetIn(object);
        Class<?> type = field.getType();
        if (Modifier.isFinal(field.getModifiers()) && (!mayChangeFinal || field.isTrustedFinal())) {
            throw new IllegalAccessException(refusal(value));
        }
        if (!Boxes.fits(value, type)) {
            throw new IllegalArgumentException(refusal(value));
        }
        if (type.isPrimitive()) {
            Memory.putLong(object, offset, Boxes.bitsOf(Boxes.convert(value, type)));
        } else {
            Memory.putReference(object, offset, value);
        }
    }

    private Object getAs(Object object, Class<?> type) {
        return Caller.fit(field.getType().isPrimitive() ? get(object) : null, type);
    }

    private void setPrimitive(Object object, Object value) throws IllegalAccessException {
        if (!field.getType().isPrimitive()) {
            throw new IllegalArgumentException(refusal(value));
        }
        set(object, value);
    }

    @Override
    public boolean getBoolean(Object object) {
        return (Boolean) getAs(object, boolean.class);
    }

    @Override
    public void setBoolean(Object object, boolean value) throws IllegalAccessException {
        setPrimitive(object, value);
    }

    @Override
    public byte getByte(Object object) {
        return (Byte) getAs(object, byte.class);
    }

    @Override
    public void setByte(Object object, byte value) throws IllegalAccessException {
        setPrimitive(object, value);
    }

    @Override
    public char getChar(Object object) {
        return (Character) getAs(object, char.class);
    }

    @Override
    public void setChar(Object object, char value) throws IllegalAccessException {
        setPrimitive(object, value);
    }

    @Override
    public short getShort(Object object) {
        return (Short) getAs(object, short.class);
    }

    @Override
    public void setShort(Object object, short value) throws IllegalAccessException {
        setPrimitive(object, value);
    }

    @Override
    public int getInt(Object object) {
        return (Integer) getAs(object, int.class);
    }

    @Override
    public void setInt(Object object, int value) throws IllegalAccessException {
        setPrimitive(object, value);
    }

    @Override
    public long getLong(Object object) {
        return (Long) getAs(object, long.class);
    }

    @Override
    public void setLong(Object object, long value) throws IllegalAccessException {
        setPrimitive(object, value);
    }

    @Override
    public float getFloat(Object object) {
        return (Float) getAs(object, float.class);
    }

    @Override
    public void setFloat(Object object, float value) throws IllegalAccessException {
        setPrimitive(object, value);
    }

    @Override
    public double getDouble(Object object) {
        return (Double) getAs(object, double.class);
    }

    @Override
    public void setDouble(Object object, double value) throws IllegalAccessException {
        setPrimitive(object, value);
    }
}
