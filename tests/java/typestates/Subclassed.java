// --check subclassed
import java.io.IOException;
import java.io.StringWriter;

/** The constructor that counts is the library's, whatever parameters a subclass has. */
public class Subclassed {
    static class Big extends StringWriter {
        Big() {
            this(true);
        }

        Big(boolean unused) {
            super(4);
        }
    }

    static class Bigger extends Big {
        Bigger(int unused) {}
    }

    static class Small extends StringWriter {
        Small(int unused) {}
    }

    public static void main(String[] args) throws IOException {
        new Big(); // violation
        new Bigger(1); // violation
        new Small(1);
        new Big().close();
        new StringWriter(3); // violation
        new StringWriter();
    }
}
