package java.lang;

import basl.model.Descriptors;
import basl.model.Label;
import basl.model.Linked;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.io.Serializable;
import java.lang.reflect.Modifier;

/** What the virtual machine knows of a class. The linker fills these fields in, by their names. */
@Label("{name}.class")
@Patch("java.lang.Class")
public final class ClassPatch {
    /** By which {@link Linked} knows it. */
    public int number;
    /** Whether it is the program's or a library's, and whether the linker made it for a lambda. */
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
        return isMade;
    }

    @Replace
    int getModifiers() {
        return modifiers;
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
        boolean isCustom = loader != null && of(loader.getClass()).isUsers && !name.startsWith("[");
        Class<?> found = isCustom ? loader.loadClass(name) : named(name, loader);
        if (found == null) {
            throw new ClassNotFoundException(name);
        }
        if (initialises) {
            of(found).initialise();
        }
        return found;
    }

    /** The class of a binary name, or null. Only the JDK's are seen above the class path. */
    public static Class<?> named(String name, ClassLoader loader) {
        int depth = name.lastIndexOf('[') + 1;
        String path = name.replace('.', '/');
        String element = depth == 0 ? "L" + path + ";" : path.substring(depth);
        boolean isWellFormed = element.length() == 1
                ? "ZBCSIJFD".contains(element)
                : element.startsWith("L") && element.indexOf(';') == element.length() - 1;
        if (!isWellFormed || name.indexOf('/') >= 0 || !name.startsWith("[".repeat(depth))) {
            return null;
        }
        Class<?> found = Descriptors.find(element);
        boolean seesUsers = loader != null && loader != ClassLoader.getPlatformClassLoader();
        if (found == null || of(found).isMade || of(found).isUsers && !seesUsers) {
            return null;
        }
        if (of(found).isUsers && Machine.isKnown("isBooting")) {
            Machine.unsupported("a class of the program, while the JDK is initialised");
        }
        return depth == 0 ? found : Descriptors.find(path);
    }
}
