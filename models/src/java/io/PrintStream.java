package java.io;

import basl.model.Machine;
import java.nio.charset.Charset;
import java.util.Locale;

/** Standard output or standard error. Printing costs no steps, unless someone locks one. */
public class PrintStream extends OutputStream implements Appendable {
    private static final int OUTPUT = 1;
    private static final int ERROR = 2;

    /** The file descriptor. */
    private final int value;

    /** Unlike constants, these can have a state. */
    private static final class Followed {
        static final PrintStream OUT = new PrintStream(OUTPUT);
        static final PrintStream ERR = new PrintStream(ERROR);
    }

    private PrintStream(int value) {
        this.value = value;
    }

    /** For models: System.out or System.err. */
    public static PrintStream standard(boolean isOutput) {
        if (Machine.followsStreams()) {
            return isOutput ? Followed.OUT : Followed.ERR;
        }
        return (PrintStream) Machine.intern(isOutput ? OUTPUT : ERROR);
    }

    public void print(String text) {
        Machine.pass(this, false);
        if (value == OUTPUT) {
            Machine.print(Texts.characters(text));
        }
    }

    public void print(boolean b) {
        print(String.valueOf(b));
    }

    public void print(char c) {
        print(String.valueOf(c));
    }

    public void print(int i) {
        print(String.valueOf(i));
    }

    public void print(long l) {
        print(String.valueOf(l));
    }

    public void print(float f) {
        print(String.valueOf(f));
    }

    public void print(double d) {
        print(String.valueOf(d));
    }

    public void print(char[] characters) {
        print(String.valueOf(characters));
    }

    public void print(Object object) {
        print(String.valueOf(object));
    }

    public void println() {
        print("\n");
    }

    public void println(String text) {
        print(Texts.joined(text, "\n"));
    }

    public void println(boolean b) {
        println(String.valueOf(b));
    }

    public void println(char c) {
        println(String.valueOf(c));
    }

    public void println(int i) {
        println(String.valueOf(i));
    }

    public void println(long l) {
        println(String.valueOf(l));
    }

    public void println(float f) {
        println(String.valueOf(f));
    }

    public void println(double d) {
        println(String.valueOf(d));
    }

    public void println(char[] characters) {
        println(String.valueOf(characters));
    }

    public void println(Object object) {
        println(String.valueOf(object));
    }

    public PrintStream format(String format, Object... arguments) {
        if (isPlain(arguments)) {
            print(String.format(format, arguments));
            return this;
        }
        synchronized (this) {
            print(String.format(format, arguments));
        }
        return this;
    }

    /** Whether formatting calls none of the user's code, which could tell that we hold our lock. */
    private static boolean isPlain(Object[] arguments) {
        for (int i = 0; arguments != null && i < arguments.length; i++) {
            Object own = arguments[i];
            if (!(own == null || own instanceof String || own instanceof Integer
                    || own instanceof Long || own instanceof Double || own instanceof Boolean
                    || own instanceof Character)) {
                return false;
            }
        }
        return true;
    }

    public PrintStream format(Locale locale, String format, Object... arguments) {
        return format(format, arguments);
    }

    public PrintStream printf(String format, Object... arguments) {
        return format(format, arguments);
    }

    public PrintStream printf(Locale locale, String format, Object... arguments) {
        return format(format, arguments);
    }

    @Override
    public PrintStream append(CharSequence text) {
        print(text);
        return this;
    }

    @Override
    public PrintStream append(CharSequence text, int begin, int end) {
        return append((text == null ? "null" : text).subSequence(begin, end));
    }

    @Override
    public PrintStream append(char c) {
        print(c);
        return this;
    }

    @Override
    public void write(int b) {
        print((char) (b & 0xFF));
    }

    @Override
    public void write(byte[] bytes, int offset, int count) {
        print(new String(bytes, offset, count));
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        Machine.unsupported("closing a standard stream");
    }

    public Charset charset() {
        return Charset.defaultCharset();
    }

    public boolean checkError() {
        return false;
    }
}
