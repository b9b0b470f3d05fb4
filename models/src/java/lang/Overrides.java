package java.lang;

import basl.model.Linked;

/** Tells a model whether the user's code takes the place of one of the JDK's methods. */
public final class Overrides {
    private Overrides() {}

    /** Whether a class, or a superclass that is the user's, has a method named by a literal. */
    public static boolean exist(Class<?> type, String name) {
        for (; ClassPatch.of(type).isUsers; type = type.getSuperclass()) {
            for (String declared : Linked.methodNames(ClassPatch.of(type).number)) {
                if (declared.equals(name)) {
                    return true;
                }
            }
        }
        return false;
    }
}
