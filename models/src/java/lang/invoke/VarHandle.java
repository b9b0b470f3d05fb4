package java.lang.invoke;

import basl.model.ArrayCopy;
import basl.model.Atomic;
import basl.model.Boxes;
import basl.model.Machine;
import basl.model.Memory;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;

/**
 * A field, or the elements of arrays. The linker turns each call of an access into one of
 * {@link #access}, or, if it knows the handle, into one of Unsafe.
 */
public final class VarHandle {
    /** The operations and the orders, as the linker numbers them. */
    private static final int GET_AND_SET = 0;
    private static final int GET_AND_ADD = 1;
    private static final int GET_AND_OR = 2;
    private static final int GET_AND_AND = 3;
    private static final int COMPARE_AND_SET = 5;
    private static final int COMPARE_AND_EXCHANGE = 7;
    static final int GET = 8;
    static final int SET = 9;
    static final int PLAIN = 0;
    /** From this release on, the class of a static field is initialised at the first access. */
    static final int FIRST_LAZY_RELEASE = 22;
    private static final int FIRST_WITH_PLAIN_VIEWS = 23;

    private final Class<?> type;
    /** The class of the objects or the arrays, or that which declares a static field. */
    private final Class<?> holder;
    /** Zero for elements. */
    private final long fieldOffset;
    private final int modifiers;
    /** Whether the elements are bytes, of which it takes several with the highest first. */
    private final boolean isSwapped;

    VarHandle(Class<?> holder, Class<?> type, long fieldOffset, int modifiers, boolean isSwapped) {
        this.holder = holder;
        this.type = type;
        this.fieldOffset = fieldOffset;
        this.modifiers = modifiers;
        this.isSwapped = isSwapped;
    }

    public Class<?> varType() {
        return type;
    }

    public List<Class<?>> coordinateTypes() {
        if (fieldOffset == 0) {
            return List.of(holder, int.class);
        }
        return Modifier.isStatic(modifiers) ? List.of() : List.of(holder);
    }

    public VarHandle withInvokeBehavior() {
        return this;
    }

    public static void fullFence() {
        Machine.fence(true, true);
    }

    public static void acquireFence() {
        Machine.fence(true, false);
    }

    public static void releaseFence() {
        Machine.fence(false, true);
    }

    public static void loadLoadFence() {
        acquireFence();
    }

    public static void storeStoreFence() {
        releaseFence();
    }

    Object access(int operation, int order, Object[] arguments) {
        boolean isStatic = (modifiers & Modifier.STATIC) != 0;
        int coordinates = isStatic ? 0 : fieldOffset == 0 ? 2 : 1;
        boolean compares = operation >= COMPARE_AND_SET && operation < GET;
        if (arguments.length != coordinates + (compares ? 2 : operation == GET ? 0 : 1)) {
            throw new WrongMethodTypeException("the handle takes other arguments");
        }
        if (operation != GET && (modifiers & Modifier.FINAL) != 0) {
            throw new UnsupportedOperationException();
        }
        if (isStatic) {
            ClassPatch.of(holder).initialise();
        }
        Object base = isStatic ? holder : holder.cast(Objects.requireNonNull(arguments[0]));
        long offset = fieldOffset != 0 ? fieldOffset : offsetIn(base, arguments[1]);
        Object value = operation == GET ? null : fit(base, arguments[arguments.length - 1]);
        Object expected = compares ? Boxes.convert(arguments[coordinates], type) : null;
        if (operation >= GET && order == PLAIN) {
            return exchange(operation, base, offset, null, value);
        }
        if (holder == byte[].class && type != byte.class) {
            checkView(operation, offset);
        }
        return exchangeAtomically(operation, base, offset, expected, value);
    }

    /** Several bytes can be accessed as one only in some ways. */
    private void checkView(int operation, long offset) {
        int size = Memory.sizeOf(type);
        boolean isFloating = type == float.class || type == double.class;
        boolean computes = operation > GET_AND_SET && operation < COMPARE_AND_SET;
        if (Machine.release() >= FIRST_WITH_PLAIN_VIEWS || operation < GET && size < Integer.BYTES
                || computes && isFloating) {
            throw new UnsupportedOperationException();
        }
        if (offset % size != 0) {
            throw new IllegalStateException(
                    "Misaligned access at index: " + (offset - Memory.FIRST_ELEMENT));
        }
    }

    private long offsetIn(Object array, Object boxedIndex) {
        int index = (Integer) Boxes.convert(boxedIndex, int.class);
        int scale = Memory.sizeOf(holder.getComponentType());
        int length = ArrayCopy.lengthOf(array) - (Memory.sizeOf(type) / scale - 1);
        if (index < 0 || index >= length) {
            throw new ArrayIndexOutOfBoundsException(
                    "Index " + index + " out of bounds for length " + length);
        }
        return Memory.FIRST_ELEMENT + (long) index * scale;
    }

    private Object fit(Object base, Object given) {
        Object value = Boxes.convert(given, type);
        if (fieldOffset == 0 && value != null && base instanceof Object[]
                && !base.getClass().getComponentType().isInstance(value)) {
            throw new ArrayStoreException();
        }
        return value;
    }

    @Atomic
    private Object exchangeAtomically(int operation, Object base, long offset, Object expected,
            Object value) {
        return exchange(operation, base, offset, expected, value);
    }

    private Object exchange(int operation, Object base, long offset, Object expected,
            Object value) {
        if (operation == SET) {
            write(base, offset, value);
            return null;
        }
        Object found = read(base, offset);
        if (operation == GET) {
            return found;
        }
        if (operation < COMPARE_AND_SET) {
            Object next = operation == GET_AND_SET ? value : combine(operation, found, value);
            write(base, offset, next);
            return found;
        }
        boolean isExpected = type.isPrimitive()
                ? Boxes.bitsOf(found) == Boxes.bitsOf(expected) : found == expected;
        if (isExpected) {
            write(base, offset, value);
        }
        return operation == COMPARE_AND_EXCHANGE ? found : (Object) isExpected;
    }

    private Object combine(int operation, Object found, Object value) {
        boolean isFloating = type == float.class || type == double.class;
        boolean lacksIt = operation == GET_AND_ADD ? type == boolean.class : isFloating;
        if (!type.isPrimitive() || lacksIt) {
            throw new UnsupportedOperationException();
        }
        if (isFloating) {
            return type == float.class
                    ? (Object) ((Float) found + (Float) value) : (Double) found + (Double) value;
        }
        long old = Boxes.bitsOf(found);
        long given = Boxes.bitsOf(value);
        return Boxes.fromBits(type, switch (operation) {
            case GET_AND_ADD -> old + given;
            case GET_AND_OR -> old | given;
            case GET_AND_AND -> old & given;
            default -> old ^ given;
        });
    }

    private Object read(Object base, long offset) {
        if (!type.isPrimitive()) {
            return Memory.getReference(base, offset);
        }
        return Boxes.fromBits(type, ordered(Memory.read(base, offset, Memory.sizeOf(type))));
    }

    private void write(Object base, long offset, Object value) {
        if (type.isPrimitive()) {
            Memory.write(base, offset, Memory.sizeOf(type), ordered(Boxes.bitsOf(value)));
        } else {
            Memory.putReference(base, offset, value);
        }
    }

    private long ordered(long bits) {
        int unused = Long.SIZE - Byte.SIZE * Memory.sizeOf(type);
        return isSwapped ? Long.reverseBytes(bits) >>> unused : bits;
    }
}
