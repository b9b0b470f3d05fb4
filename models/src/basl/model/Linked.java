package basl.model;

/**
 * What the running program can ask of the linker. A class is given by the number in its Class, and
 * anything else by the {@link Keys#number} of a key. The class in a key has slashes, and no L.
 */
public final class Linked {
    private Linked() {}

    static native int number(int hash, char[] key);

    /** The key is a descriptor. Null if there is no such class. */
    public static native Class<?> findClass(int key);

    /**
     * Null for a class that the linker has made, and the JDK's for one that a model replaces. The
     * array never changes, nor do those below.
     */
    public static native byte[] classFile(int type);

    /** As literals, in the order of the class file. */
    public static native String[] fieldNames(int type);

    public static native String[] methodNames(int type);

    /** The key is the name that the class is to have and its interfaces, with spaces between. */
    public static native Class<?> proxy(int key);

    public static native Class<?>[] interfaces(int type);

    public static native String simpleName(int type);

    /** The names of the classes with which the JDK's modules provide a service. */
    public static native String[] providers(int type);

    /** Each file whose path is the key. One that begins with java.home/ is in the JDK's folder. */
    public static native byte[][] resources(int key);

    /** The program's literal with the key's text, or null. */
    public static native String literal(int key);

    public static native void initialise(int type);

    /** An object whose constructor has not run. */
    public static native Object allocate(int type);

    public static native Object newArray(int component, int length);

    /** A copy, field by field, of an object that is no array. */
    public static native Object copy(int type, Object original);

    public static native Object[] enumValues(int type);

    /**
     * The key is static, special or virtual, a class, a name and a descriptor, with spaces between.
     * The arguments begin with any receiver, and are boxed exactly.
     */
    public static native Object invoke(int key, Object[] arguments);

    /** The key is a class, a dot and a name. A static field ignores the object. */
    public static native long getNumberField(int key, Object object);

    public static native void putNumberField(int key, Object object, long bits);

    public static native Object getReferenceField(int key, Object object);

    public static native void putReferenceField(int key, Object object, Object value);
}
