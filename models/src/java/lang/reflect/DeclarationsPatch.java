package java.lang.reflect;

import basl.model.ClassFile;
import basl.model.Descriptors;
import basl.model.Patch;
import basl.model.Replace;
import java.util.Arrays;
import java.util.Objects;
import jdk.internal.reflect.ConstantPool;
import jdk.internal.reflect.Reflection;

/** What a Class tells from its class file. */
@Patch("java.lang.Class")
final class DeclarationsPatch {
    private static final int VERSION = 4;
    /** An entry of InnerClasses: the inner class, the outer one, a simple name and flags. */
    private static final int INNER_BYTES = 8;

    /** The JDK keeps this with the class, which would make it a part of the state. */
    @Replace
    Object reflectionData() {
        return new DataPatch(0);
    }

    /** Empty at each use. */
    @Patch("java.lang.Class$ReflectionData")
    static final class DataPatch {
        DataPatch(int redefinitions) {}
    }

    @Replace
    static Object getReflectionFactory() {
        return AccessibleObject.reflectionFactory;
    }

    @Replace
    static Field[] getDeclaredFields0(Class<?> self, boolean onlyPublic) {
        return Members.fields(self, onlyPublic, null);
    }

    /** Makes one field, and so needs the class of no other. */
    @Replace
    static Field getDeclaredField(Class<?> self, String name) throws NoSuchFieldException {
        Field[] named = Members.fields(self, false, Objects.requireNonNull(name));
        if (Reflection.filterFields(self, named).length == 0) {
            throw new NoSuchFieldException(name);
        }
        return named[0].copy();
    }

    @Replace
    static Method[] getDeclaredMethods0(Class<?> self, boolean onlyPublic) {
        return Members.methods(self, onlyPublic, null);
    }

    @Replace
    static Constructor<?>[] getDeclaredConstructors0(Class<?> self, boolean onlyPublic) {
        return Members.constructors(self, onlyPublic);
    }

    private static int attribute(ClassFile file, String name) {
        return file == null ? 0 : file.attribute(name);
    }

    /** Where the file says how its class is nested, or zero. */
    private static int nesting(ClassFile file) {
        int table = attribute(file, "InnerClasses");
        for (int i = 0; table != 0 && i < file.u2(table); i++) {
            if (file.isThisAt(table + 2 + i * INNER_BYTES)) {
                return table + 2 + i * INNER_BYTES;
            }
        }
        return 0;
    }

    @Replace
    static Class<?> getDeclaringClass0(Class<?> self) {
        ClassFile file = ClassFile.of(self);
        int at = nesting(file);
        return at == 0 ? null : file.classAt(at + 2);
    }

    @Replace
    static String getSimpleBinaryName0(Class<?> self) {
        ClassFile file = ClassFile.of(self);
        int at = nesting(file);
        return at == 0 ? null : file.textAt(at + 4);
    }

    @Replace
    static Class<?>[] getDeclaredClasses0(Class<?> self) {
        ClassFile file = ClassFile.of(self);
        int table = attribute(file, "InnerClasses");
        Class<?>[] all = new Class<?>[table == 0 ? 0 : file.u2(table)];
        int count = 0;
        for (int i = 0; i < all.length; i++) {
            int at = table + 2 + i * INNER_BYTES;
            if (file.isThisAt(at + 2)) {
                all[count++] = file.classAt(at);
            }
        }
        return Arrays.copyOf(all, count);
    }

    @Replace
    static Object[] getEnclosingMethod0(Class<?> self) {
        ClassFile file = ClassFile.of(self);
        int at = attribute(file, "EnclosingMethod");
        if (at == 0) {
            return null;
        }
        int method = file.entry(file.u2(at + 2));
        String descriptor = method == 0 ? null : file.textAt(method + 2);
        return new Object[] {file.classAt(at), file.textAt(method), descriptor};
    }

    /** A lambda is in the nest of the class after which it is named. */
    @Replace
    static Class<?> getNestHost0(Class<?> self) {
        if (self.isHidden()) {
            String name = Descriptors.of(self);
            int end = name.lastIndexOf("$$", name.lastIndexOf("$Lambda") - 2);
            Class<?> host = end < 0 ? null : Descriptors.find(name.substring(0, end) + ";");
            return host == null ? self : host.getNestHost();
        }
        ClassFile file = ClassFile.of(self);
        int at = attribute(file, "NestHost");
        return at == 0 ? self : file.classAt(at);
    }

    @Replace
    static Class<?>[] getNestMembers0(Class<?> self) {
        Class<?> host = getNestHost0(self);
        ClassFile file = ClassFile.of(host);
        int at = attribute(file, "NestMembers");
        Class<?>[] all = new Class<?>[1 + (at == 0 ? 0 : file.u2(at))];
        for (int i = 0; i < all.length; i++) {
            all[i] = i == 0 ? host : file.classAt(at + 2 * i);
        }
        return all;
    }

    @Replace
    static Class<?>[] getPermittedSubclasses0(Class<?> self) {
        ClassFile file = ClassFile.of(self);
        int at = attribute(file, "PermittedSubclasses");
        return at == 0 ? null : file.classesAt(at);
    }

    @Replace
    static boolean isRecord0(Class<?> self) {
        return attribute(ClassFile.of(self), "Record") != 0;
    }

    @Replace
    static RecordComponent[] getRecordComponents0(Class<?> self) throws NoSuchMethodException {
        ClassFile file = ClassFile.of(self);
        int at = file.attribute("Record") + 2;
        RecordComponent[] all = new RecordComponent[file.u2(at - 2)];
        for (int i = 0; i < all.length; i++) {
            ComponentPatch component = new ComponentPatch();
            component.read(self, file, at);
            all[i] = (RecordComponent) (Object) component;
            at = file.afterAttributes(at + 4);
        }
        return all;
    }

    /** The virtual machine fills it in. */
    @Patch("java.lang.reflect.RecordComponent")
    static final class ComponentPatch {
        private Class<?> clazz;
        private String name;
        private Class<?> type;
        private Method accessor;
        private String signature;
        private byte[] annotations;
        private byte[] typeAnnotations;

        void read(Class<?> owner, ClassFile file, int at) throws NoSuchMethodException {
            clazz = owner;
            accessor = owner.getDeclaredMethod(file.textAt(at));
            name = accessor.getName();
            type = accessor.getReturnType();
            signature = file.textAt(file.attributeIn(at + 4, "Signature"));
            annotations = file.contentAt(file.attributeIn(at + 4, Members.ANNOTATIONS));
            typeAnnotations = file.contentAt(file.attributeIn(at + 4, Members.TYPE_ANNOTATIONS));
        }
    }

    @Replace
    static String getGenericSignature0(Class<?> self) {
        ClassFile file = ClassFile.of(self);
        return file == null ? null : file.textAt(file.attribute("Signature"));
    }

    @Replace
    static byte[] getRawAnnotations(Class<?> self) {
        ClassFile file = ClassFile.of(self);
        return file == null ? null : file.contentAt(file.attribute(Members.ANNOTATIONS));
    }

    @Replace
    static byte[] getRawTypeAnnotations(Class<?> self) {
        ClassFile file = ClassFile.of(self);
        return file == null ? null : file.contentAt(file.attribute(Members.TYPE_ANNOTATIONS));
    }

    @Replace
    static ConstantPool getConstantPool(Class<?> self) {
        return new Constants(ClassFile.of(self));
    }

    @Replace
    static int getClassFileVersion0(Class<?> self) {
        ClassFile file = ClassFile.of(self);
        return (file == null ? ClassFile.of(Object.class) : file).u4(VERSION);
    }

    @Replace
    static int getClassAccessFlagsRaw0(Class<?> self) {
        ClassFile file = ClassFile.of(self);
        return file == null ? self.getModifiers() : file.flags();
    }

    /** No class is signed, and each may do anything. */
    @Replace({"getSigners", "getProtectionDomain0"})
    Object nothing() {
        return null;
    }
}
