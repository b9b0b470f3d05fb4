package basl.model;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Changes members of the JDK's classes. The patch's own name must end in Patch, and in the models
 * it stands for the first class that it patches. So a field or a native method that it declares is
 * that class's, even if private, and a field that the class lacks is added, without a first value.
 * Object stands for any class in a signature. A native method originalRun is the class's run as it
 * was, and originalNew its constructor.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Patch {
    String[] value();
}
