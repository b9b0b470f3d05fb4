package jdk.internal.access;

import java.util.List;

/** What the JDK's streams ask of the insides of java.util. */
public interface JavaUtilCollectionAccess {
    <E> List<E> listFromTrustedArray(Object[] array);

    <E> List<E> listFromTrustedArrayNullsAllowed(Object[] array);
}
