package java.lang;

import basl.model.Label;
import basl.model.Machine;
import java.io.Serializable;

/** A class, without reflection. The linker builds each one, and fills the fields that are read. */
@Label("{name}.class")
public final class Class<T> implements Serializable {
    private static final int INTERFACE_FLAG = 0x200;

    private String name;
    private String simpleName;
    private int modifiers;
    private boolean isArray;
    private boolean isPrimitive;
    private Class<? super T> superclass;
    private Class<?> componentType;
    /** All of them, this class included. */
    private Class<?>[] supertypes;
    /** An empty array whose component is this class, if the program has such arrays. */
    private Object emptyArray;
    /** An empty array of this class, if it is an array class. */
    private Object sample;
    /** Whether equals compares identities, as in Object and Enum. */
    private boolean keepsEquals;

    private Class() {}

    public String getName() {
        return name;
    }

    public String getSimpleName() {
        return simpleName;
    }

    public String getTypeName() {
        return isArray ? componentType.getTypeName() + "[]" : name;
    }

    public String getPackageName() {
        if (isArray) {
            return componentType.getPackageName();
        }
        return isPrimitive ? "java.lang" : name.substring(0, Math.max(0, name.lastIndexOf('.')));
    }

    public boolean isArray() {
        return isArray;
    }

    public boolean isPrimitive() {
        return isPrimitive;
    }

    public boolean isInterface() {
        return (modifiers & INTERFACE_FLAG) != 0;
    }

    public boolean isEnum() {
        return superclass == Enum.class;
    }

    public boolean isRecord() {
        return superclass == Record.class;
    }

    public boolean isAnonymousClass() {
        return simpleName.isEmpty();
    }

    public Class<? super T> getSuperclass() {
        return isInterface() ? null : superclass;
    }

    public Class<?> getComponentType() {
        return componentType;
    }

    public Class<?> componentType() {
        return componentType;
    }

    public boolean isAssignableFrom(Class<?> other) {
        for (Class<?> supertype : other.supertypes) {
            if (supertype == this) {
                return true;
            }
        }
        return false;
    }

    public boolean isInstance(Object object) {
        return object != null && isAssignableFrom(object.getClass());
    }

    @SuppressWarnings("unchecked")
    public T cast(Object object) {
        if (object != null && !isInstance(object)) {
            throw new ClassCastException("Cannot cast " + object.getClass().name + " to " + name);
        }
        return (T) object;
    }

    @SuppressWarnings("unchecked")
    public <U> Class<? extends U> asSubclass(Class<U> other) {
        if (!other.isAssignableFrom(this)) {
            throw new ClassCastException(toString());
        }
        return (Class<? extends U>) this;
    }

    @SuppressWarnings("unchecked")
    public T[] getEnumConstants() {
        return (T[]) Machine.enumValues(this);
    }

    /** The linker folds the calls that javac writes for assert statements. */
    public boolean desiredAssertionStatus() {
        return true;
    }

    @Override
    public String toString() {
        return (isPrimitive ? "" : isInterface() ? "interface " : "class ") + name;
    }

    boolean keepsEquals() {
        return keepsEquals;
    }

    /** For models: a new array whose component is this class. */
    public Object newArrayOf(int length) {
        if (emptyArray == null) {
            Machine.unsupported("an array of a type that the program never names");
        }
        return Machine.like(emptyArray, length);
    }

    /** For models: a new array of this array class. */
    public Object newArray(int length) {
        return Machine.like(sample, length);
    }
}
