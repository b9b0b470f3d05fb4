package java.lang.reflect;

import basl.model.ClassFile;
import basl.model.Descriptors;
import basl.model.Linked;
import basl.model.Machine;
import java.util.Arrays;

/** Makes the members that a class declares, in the order of its file, which is their slot. */
public final class Members {
    static final String ANNOTATIONS = "RuntimeVisibleAnnotations";
    static final String TYPE_ANNOTATIONS = "RuntimeVisibleTypeAnnotations";

    private final Class<?> owner;
    private final ClassFile file;
    private final int[] starts;
    private final String[] names;

    private Members(Class<?> owner, boolean areMethods) {
        this.owner = owner;
        file = ClassFile.of(owner);
        starts = file == null ? new int[1] : file.members(areMethods);
        int number = ClassPatch.of(owner).number;
        names = file == null ? null
                : areMethods ? Linked.methodNames(number) : Linked.fieldNames(number);
    }

    /** Null as the name stands for any. */
    public static Field[] fields(Class<?> owner, boolean onlyPublic, String name) {
        refuseIfMade(owner, onlyPublic);
        Members members = new Members(owner, false);
        Field[] all = new Field[members.starts.length - 1];
        int count = 0;
        for (int slot = 0; slot < all.length; slot++) {
            if (members.fits(slot, onlyPublic, name)) {
                all[count++] = members.field(slot);
            }
        }
        return Arrays.copyOf(all, count);
    }

    public static Method[] methods(Class<?> owner, boolean onlyPublic, String name) {
        if (ClassPatch.of(owner).isMade) {
            return Proxies.methodsOfMade(owner, name);
        }
        Members members = new Members(owner, true);
        Method[] all = new Method[members.starts.length - 1];
        int count = 0;
        for (int slot = 0; slot < all.length; slot++) {
            if (members.fits(slot, onlyPublic, name) && members.name(slot).charAt(0) != '<') {
                all[count++] = members.method(slot);
            }
        }
        return Arrays.copyOf(all, count);
    }

    public static Constructor<?>[] constructors(Class<?> owner, boolean onlyPublic) {
        refuseIfMade(owner, onlyPublic && owner.isHidden());
        Members members = new Members(owner, true);
        Constructor<?>[] all = new Constructor<?>[members.starts.length - 1];
        int count = 0;
        for (int slot = 0; slot < all.length; slot++) {
            if (members.fits(slot, onlyPublic, "<init>")) {
                all[count++] = members.constructor(slot);
            }
        }
        return Arrays.copyOf(all, count);
    }

    private static void refuseIfMade(Class<?> owner, boolean hasNone) {
        if (ClassPatch.of(owner).isMade && !hasNone) {
            Machine.unsupported("reflection on a field or a constructor of a lambda or a proxy");
        }
    }

    static byte[] typeAnnotations(Member member, int slot) {
        Members members = new Members(member.getDeclaringClass(), member instanceof Executable);
        return members.file == null ? null : members.content(slot, TYPE_ANNOTATIONS);
    }

    static Parameter[] parameters(Executable method, int slot) {
        Members members = new Members(method.getDeclaringClass(), true);
        ClassFile file = members.file;
        int at = file == null ? 0 : members.attribute(slot, "MethodParameters");
        Parameter[] all = at == 0 ? null : new Parameter[file.u1(at)];
        for (int i = 0; all != null && i < all.length; i++) {
            all[i] = new Parameter(file.textAt(at + 1 + 4 * i), file.u2(at + 3 + 4 * i), method, i);
        }
        return all;
    }

    private boolean fits(int slot, boolean onlyPublic, String name) {
        return (!onlyPublic || Modifier.isPublic(flags(slot)))
                && (name == null || name.equals(name(slot)));
    }

    private Field field(int slot) {
        int flags = flags(slot);
        boolean isTrusted =
                Modifier.isFinal(flags) && (Modifier.isStatic(flags) || owner.isRecord());
        return new Field(owner, name(slot), Descriptors.type(descriptor(slot)), flags,
                isTrusted, slot, signature(slot), content(slot, ANNOTATIONS));
    }

    private Method method(int slot) {
        String descriptor = descriptor(slot);
        return new Method(owner, name(slot), Descriptors.parameters(descriptor),
                Descriptors.result(descriptor), exceptions(slot), flags(slot), slot,
                signature(slot), content(slot, ANNOTATIONS), parameterAnnotations(slot),
                content(slot, "AnnotationDefault"));
    }

    private Constructor<?> constructor(int slot) {
        return new Constructor<>(owner, Descriptors.parameters(descriptor(slot)), exceptions(slot),
                flags(slot), slot, signature(slot), content(slot, ANNOTATIONS),
                parameterAnnotations(slot));
    }

    private int flags(int slot) {
        return file.u2(starts[slot]);
    }

    private String name(int slot) {
        return names[slot];
    }

    private String descriptor(int slot) {
        return file.textAt(starts[slot] + 4);
    }

    private String signature(int slot) {
        return file.textAt(attribute(slot, "Signature"));
    }

    private Class<?>[] exceptions(int slot) {
        return file.classesAt(attribute(slot, "Exceptions"));
    }

    private byte[] parameterAnnotations(int slot) {
        return content(slot, "RuntimeVisibleParameterAnnotations");
    }

    private byte[] content(int slot, String name) {
        return file.contentAt(attribute(slot, name));
    }

    private int attribute(int slot, String name) {
        return file.attribute(starts[slot], name);
    }
}
