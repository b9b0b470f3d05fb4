package basl.model;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Limits a patch to the calls that some classes make: "program", "library" for the jars on the
 * class path, or how the names of some classes begin. The models' own calls are never changed.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface From {
    String[] value();
}
