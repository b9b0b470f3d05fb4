package java.lang;

import basl.model.Descriptors;
import basl.model.Label;
import basl.model.Linked;
import basl.model.Patch;
import basl.model.Replace;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import jdk.internal.loader.BuiltinClassLoader;
import jdk.internal.loader.Stored;

/** What the virtual machine knows of a class. The linker fills these fields in, by their names. */
@Label("{name}.class")
@Patch("java.lang.Class")
public final class ClassPatch {
    private static final int SYNTHETIC = 0x1000;

    /** By which {@link Linked} knows it. */
    public int number;
    /** Whether it is the program's or a library's, and whether the linker made it. */
    public boolean isUsers;
    public boolean isMade;
    boolean keepsEquals;
    private int modifiers;
    private boolean primitive;
    private Class<?> componentType;
    private Class<?> superclass;
    /** With the class itself. A primitive type has none. */
    private Class<?>[] supertypes;

    public static ClassPatch of(Class<?> type) {
        return (ClassPatch) (Object) type;
    }

    private native boolean isEnum();

    @Replace("<clinit>")
    static void begin() {}

    public void initialise() {
        if (!primitive && componentType == null) {
            Linked.initialise(number);
        }
    }

    @Replace
    static Class<?> getPrimitiveClass(String name) {
        Class<?>[] all = {boolean.class, byte.class, char.class, short.class, int.class,
            long.class, float.class, double.class};
        for (Class<?> type : all) {
            if (type.getName().equals(name)) {
                return type;
            }
        }
        return void.class;
    }

    @Replace
    boolean isInstance(Object object) {
        return object != null && isAssignableFrom(object.getClass());
    }

    @Replace
    boolean isAssignableFrom(Class<?> other) {
        if (of(other).primitive) {
            return of(other) == this;
        }
        for (Class<?> supertype : of(other).supertypes) {
            if (of(supertype) == this) {
                return true;
            }
        }
        return false;
    }

    @Replace
    boolean isInterface() {
        return (modifiers & Modifier.INTERFACE) != 0;
    }

    @Replace
    boolean isArray() {
        return componentType != null;
    }

    @Replace
    boolean isPrimitive() {
        return primitive;
    }

    @Replace
    boolean isHidden() {
        return isMade && superclass != Proxy.class;
    }

    /** As with {@code java -ea}. */
    @Replace
    boolean desiredAssertionStatus() {
        return ((Class<?>) (Object) this).getClassLoader() != null;
    }

    @Replace
    int getModifiers() {
        return isHidden() ? modifiers | SYNTHETIC : modifiers;
    }

    @Replace
    Class<?> getSuperclass() {
        return superclass;
    }

    @Replace
    Class<?>[] getInterfaces0() {
        if (componentType != null) {
            return new Class<?>[] {Cloneable.class, Serializable.class};
        }
        return primitive ? new Class<?>[0] : Linked.interfaces(number).clone();
    }

    /** These two are kept by the JDK, which would make them a part of the state. */
    @Replace
    static String getSimpleName(Class<?> self) {
        if (self.isArray()) {
            return self.getComponentType().getSimpleName() + "[]";
        }
        return self.isPrimitive() ? self.getName() : Linked.simpleName(of(self).number);
    }

    @Replace
    Object[] getEnumConstantsShared() {
        return isEnum() ? Linked.enumValues(number) : null;
    }

    @Replace
    static Class<?> forName0(String name, boolean initialises, ClassLoader loader, Class<?> caller)
            throws ClassNotFoundException {
        int depth = name.lastIndexOf('[') + 1;
        String element = name.substring(depth);
        Class<?> found = null;
        if (depth == 0) {
            found = load(name, loader);
        } else if (name.startsWith("[".repeat(depth))) {
            boolean exists = element.startsWith("L") && element.endsWith(";")
                    ? load(element.substring(1, element.length() - 1), loader) != null
                    : element.length() == 1 && "ZBCSIJFD".contains(element);
            found = exists ? Descriptors.find(name.replace('.', '/')) : null;
        }
        if (found == null) {
            throw new ClassNotFoundException(name);
        }
        if (initialises) {
            of(found).initialise();
        }
        return found;
    }

    private static Class<?> load(String name, ClassLoader loader) throws ClassNotFoundException {
        boolean isBuiltIn = loader == null || loader instanceof BuiltinClassLoader;
        return isBuiltIn ? Stored.find(name, loader) : loader.loadClass(name);
    }
}
