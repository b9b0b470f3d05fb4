package java.util;

import jdk.internal.access.JavaUtilCollectionAccess;

/** For models: lets streams make unmodifiable lists. */
@SuppressWarnings("exports")
public final class CollectionAccess implements JavaUtilCollectionAccess {
    public CollectionAccess() {}

    @Override
    public <E> List<E> listFromTrustedArray(Object[] array) {
        return ImmutableCollections.listFromTrustedArray(array);
    }

    @Override
    public <E> List<E> listFromTrustedArrayNullsAllowed(Object[] array) {
        return ImmutableCollections.listFromTrustedArrayNullsAllowed(array);
    }
}
