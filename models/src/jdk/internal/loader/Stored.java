package jdk.internal.loader;

import basl.model.Keys;
import basl.model.Linked;
import basl.model.Machine;
import java.nio.charset.StandardCharsets;

/** The classes and the files of the class path and of the JDK. */
public final class Stored {
    private Stored() {}

    public static ClassLoader bootLoader() {
        return ClassLoaders.bootLoader();
    }

    /** The class of a name, if a loader or one of its parents has it. Otherwise null. */
    public static Class<?> find(String name, ClassLoader loader) {
        if (name.isEmpty() || name.indexOf('/') >= 0 || name.indexOf('[') >= 0
                || name.indexOf(';') >= 0) {
            return null;
        }
        Class<?> found = Linked.findClass(Keys.number("L" + name.replace('.', '/') + ";"));
        ClassLoader home = found == null ? null : found.getClassLoader();
        if (home != null && home != loader && loader != ClassLoaders.appClassLoader()) {
            return null;
        }
        if (Machine.isKnown("isBooting") && found != null && ClassPatch.of(found).isUsers) {
            Machine.unsupported("a class of the program's");
        }
        return found;
    }

    public static byte[][] all(String key) {
        return Linked.resources(Keys.number(key));
    }

    /** Null if there is none. */
    public static byte[] first(String key) {
        byte[][] all = all(key);
        return all.length == 0 ? null : all[0];
    }

    public static String text(String key) {
        return new String(first(key), StandardCharsets.ISO_8859_1);
    }
}
