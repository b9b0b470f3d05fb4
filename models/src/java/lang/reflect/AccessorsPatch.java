package java.lang.reflect;

import basl.model.From;
import basl.model.Patch;
import basl.model.Replace;
import jdk.internal.reflect.CallerSensitive;
import jdk.internal.reflect.Reflection;

/** How members are reached. The JDK keeps accessors and verdicts, which would be in the states. */
@Patch("java.lang.reflect.AccessibleObject")
final class AccessorsPatch {
    @Replace
    boolean verifyAccess(Class<?> caller, Class<?> owner, Class<?> target, int modifiers) {
        return Reflection.verifyMemberAccess(caller, owner, target, modifiers);
    }

    /** The method is dispatched, which would lose its caller. */
    @CallerSensitive
    @From({"program", "library"})
    @Replace
    static void setAccessible(AccessibleObject self, boolean isAccessible) {
        if (isAccessible) {
            self.checkCanSetAccessible(Reflection.getCallerClass());
        }
        self.setAccessible0(isAccessible);
    }

    /** Fields. */
    @Patch("java.lang.reflect.Field")
    static final class FieldPatch {
        private int slot;

        @Replace
        static Object acquireFieldAccessor(Field self, boolean mayChangeFinal) {
            return new Variable(self, mayChangeFinal);
        }

        @Replace
        static Object acquireFieldAccessor(Field self) {
            return new Variable(self, false);
        }

        @Replace
        static Object acquireOverrideFieldAccessor(Field self) {
            return new Variable(self, true);
        }

        @Replace
        byte[] getTypeAnnotationBytes0() {
            return Members.typeAnnotations((Field) (Object) this, slot);
        }
    }

    /** Methods. */
    @Patch("java.lang.reflect.Method")
    static final class MethodPatch {
        private int slot;

        @Replace
        static Object acquireMethodAccessor(Method self) {
            return new Caller(self);
        }

        @Replace
        boolean isCallerSensitive() {
            return false;
        }
    }

    /** Constructors. */
    @Patch("java.lang.reflect.Constructor")
    static final class ConstructorPatch {
        private int slot;

        @Replace
        static Object acquireConstructorAccessor(Constructor<?> self) {
            return new Caller(self);
        }
    }

    /** Any method or constructor. */
    @Patch("java.lang.reflect.Executable")
    static final class ExecutablePatch {
        private static int slotOf(Object member) {
            return member instanceof Method
                    ? ((MethodPatch) member).slot : ((ConstructorPatch) member).slot;
        }

        @Replace
        static Parameter[] getParameters0(Executable self) {
            return Members.parameters(self, slotOf(self));
        }

        @Replace
        static byte[] getTypeAnnotationBytes0(Executable self) {
            return Members.typeAnnotations(self, slotOf(self));
        }
    }

    /** What the checks of access ask. */
    @Patch("jdk.internal.reflect.Reflection")
    static final class RightsPatch {
        /** A member class that is protected is public in its own file. */
        @Replace
        static int getClassAccessFlags(Class<?> type) {
            int declared = type.getModifiers();
            int inner = Modifier.PRIVATE | Modifier.PROTECTED | Modifier.STATIC;
            return declared & ~inner | (Modifier.isProtected(declared) ? Modifier.PUBLIC : 0);
        }

        @Replace
        static boolean areNestMates(Class<?> one, Class<?> other) {
            return one.getNestHost() == other.getNestHost();
        }
    }

    /** Newer releases warn of the first use, on standard error. */
    @Patch("sun.misc.Unsafe")
    static final class WarningPatch {
        @Replace
        static void beforeMemoryAccess() {}
    }

    /** The virtual machine has initialised AccessibleObject, which hands this over. */
    @Patch("jdk.internal.access.SharedSecrets")
    static final class SecretPatch {
        @Replace
        static Object getJavaLangReflectAccess() {
            return new ReflectAccess();
        }
    }
}
