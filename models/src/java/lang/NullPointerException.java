package java.lang;

/** The JDK's class asks the virtual machine for its message. */
public class NullPointerException extends RuntimeException {
    public NullPointerException() {}

    public NullPointerException(String message) {
        super(message);
    }
}
