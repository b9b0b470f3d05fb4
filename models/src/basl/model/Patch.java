package basl.model;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Changes some members of a JDK class, given by its binary name; the rest run from the JDK's own
 * bytecode. The name of a class with this annotation ends in Patch, and its methods are static: the
 * receiver comes first, and Object stands for any class. A member that a JDK lacks is passed over.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Patch {
    String value();
}
