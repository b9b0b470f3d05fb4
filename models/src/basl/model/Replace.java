package basl.model;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * In a {@link Patch}: runs instead of a method, a constructor or a static initialiser. A static one
 * takes the receiver first.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Replace {
    /** The members' names, if not that of this method. */
    String[] value() default {};
}
