package java.lang;

import basl.model.Label;
import basl.model.Machine;
import java.io.PrintStream;
import java.io.Serializable;

/** A throwable without a stack trace. */
@Label({"{type}: {message}", "{type}"})
public class Throwable implements Serializable {
    /** The constructor of Error asks this in later JDKs. */
    static final boolean jfrTracing = false;

    private static final int MOST_CAUSES = 16;

    private final String message;
    private final boolean keepsSuppressed;
    private volatile Throwable cause;
    private volatile boolean isCauseGiven;
    /** Null while there are none. */
    private Throwable[] suppressed;

    public Throwable() {
        this((String) null);
    }

    public Throwable(String message) {
        fillInStackTrace();
        this.message = message;
        keepsSuppressed = true;
    }

    public Throwable(Throwable cause) {
        this(cause == null ? null : cause.toString(), cause);
    }

    public Throwable(String message, Throwable cause) {
        this(message, cause, true, true);
    }

    protected Throwable(
            String message, Throwable cause, boolean keepsSuppressed, boolean keepsStackTrace) {
        if (keepsStackTrace) {
            fillInStackTrace();
        }
        this.message = message;
        this.keepsSuppressed = keepsSuppressed;
        this.cause = cause;
        isCauseGiven = true;
    }

    public String getMessage() {
        return message;
    }

    public String getLocalizedMessage() {
        return getMessage();
    }

    public Throwable getCause() {
        return cause;
    }

    public synchronized Throwable initCause(Throwable cause) {
        if (isCauseGiven) {
            throw new IllegalStateException(
                    "Can't overwrite cause with " + (cause == null ? "a null" : cause), this);
        }
        if (cause == this) {
            throw new IllegalArgumentException("Self-causation not permitted", this);
        }
        this.cause = cause;
        isCauseGiven = true;
        return this;
    }

    public final synchronized void addSuppressed(Throwable other) {
        if (other == this) {
            throw new IllegalArgumentException("Self-suppression not permitted", other);
        }
        if (other == null) {
            throw new NullPointerException("Cannot suppress a null exception.");
        }
        if (keepsSuppressed) {
            suppressed = copySuppressed(1);
            suppressed[suppressed.length - 1] = other;
        }
    }

    public final synchronized Throwable[] getSuppressed() {
        return copySuppressed(0);
    }

    private Throwable[] copySuppressed(int room) {
        int count = suppressed == null ? 0 : suppressed.length;
        Throwable[] copy = new Throwable[count + room];
        for (int i = 0; i < count; i++) {
            copy[i] = suppressed[i];
        }
        return copy;
    }

    public Throwable fillInStackTrace() {
        return this;
    }

    public StackTraceElement[] getStackTrace() {
        // An empty trace would make the common getStackTrace()[0] fail.
        Machine.unsupported("stack traces");
        return null;
    }

    public void printStackTrace() {
        printStackTrace(System.err);
    }

    public void printStackTrace(PrintStream stream) {
        Throwable own = this;
        for (int depth = 0; own != null; depth++) {
            if (depth == MOST_CAUSES) {
                Machine.unsupported("a long or circular chain of causes");
            }
            stream.println(depth == 0 ? own.toString() : "Caused by: " + own);
            for (Throwable other : own.getSuppressed()) {
                stream.println("\tSuppressed: " + other);
                if (other.suppressed != null || other.getCause() != null) {
                    Machine.unsupported("printing what led to a suppressed exception");
                }
            }
            own = own.getCause();
        }
    }

    @Override
    public String toString() {
        String text = getLocalizedMessage();
        return text == null ? getClass().getName() : getClass().getName() + ": " + text;
    }
}
