package jdk.internal.access;

import java.util.CollectionAccess;

/** Hands out objects without state, so that nothing need be initialised or kept. */
public final class SharedSecrets {
    private SharedSecrets() {}

    public static JavaLangAccess getJavaLangAccess() {
        return new JavaLangAccess() {};
    }

    public static JavaUtilCollectionAccess getJavaUtilCollectionAccess() {
        return new CollectionAccess();
    }
}
