package jdk.internal.access;

/** What the JDK's collections ask of the insides of java.lang. */
public interface JavaLangAccess {
    default <E extends Enum<E>> E[] getEnumConstantsShared(Class<E> type) {
        return type.getEnumConstants();
    }

    default String join(String prefix, String suffix, String delimiter, String[] parts, int count) {
        StringBuilder text = new StringBuilder(prefix);
        for (int i = 0; i < count; i++) {
            text.append(i == 0 ? "" : delimiter).append(parts[i]);
        }
        return text.append(suffix).toString();
    }
}
