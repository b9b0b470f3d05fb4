package java.io;

import basl.model.Label;
import basl.model.Linked;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Formatter;
import java.util.Locale;
import java.util.Objects;

/** Standard output or standard error. Printing costs no steps, unless someone locks one. */
@Label("{name}")
public final class StandardStream extends PrintStream {
    /** In these releases a stream has a lock that is not its monitor. */
    private static final int FIRST_WITH_LOCK = 19;
    private static final int LAST_WITH_LOCK = 23;

    private String name;
    private Object separateLock;
    private boolean isOutput;
    private volatile boolean isClosed;

    private StandardStream() {
        super(nullOutputStream());
    }

    /** It needs none of the buffers that the constructor would make. */
    public static PrintStream open(boolean isOutput) {
        StandardStream stream = allocate(isOutput);
        stream.separateLock = allocate(isOutput);
        return stream;
    }

    private static StandardStream allocate(boolean isOutput) {
        StandardStream stream =
                (StandardStream) Linked.allocate(ClassPatch.of(StandardStream.class).number);
        stream.name = isOutput ? "System.out" : "System.err";
        stream.isOutput = isOutput;
        return stream;
    }

    private Object lock() {
        boolean isSeparate =
                Machine.release() >= FIRST_WITH_LOCK && Machine.release() <= LAST_WITH_LOCK;
        return isSeparate ? separateLock : this;
    }

    @Override
    public void print(String text) {
        Monitors.pass(lock());
        if (isOutput) {
            Machine.print(Texts.characters(text));
        }
        // The JDK adds a carrier while a virtual thread writes.
        Carriers.offer();
    }

    @Override
    public void println(String text) {
        print(Texts.joined(text, "\n"));
    }

    @Override
    public void println() {
        print("\n");
    }

    @Override
    public void print(boolean value) {
        print(Texts.of(value));
    }

    @Override
    public void println(boolean value) {
        println(Texts.of(value));
    }

    @Override
    public void print(char value) {
        print(Texts.of(value));
    }

    @Override
    public void println(char value) {
        println(Texts.of(value));
    }

    @Override
    public void print(int value) {
        print(Texts.of(value));
    }

    @Override
    public void println(int value) {
        println(Texts.of(value));
    }

    @Override
    public void print(long value) {
        print(Texts.of(value));
    }

    @Override
    public void println(long value) {
        println(Texts.of(value));
    }

    @Override
    public void print(float value) {
        print(Texts.of(value));
    }

    @Override
    public void println(float value) {
        println(Texts.of(value));
    }

    @Override
    public void print(double value) {
        print(Texts.of(value));
    }

    @Override
    public void println(double value) {
        println(Texts.of(value));
    }

    @Override
    public void print(char[] value) {
        print(new String(value));
    }

    @Override
    public void println(char[] value) {
        println(new String(value));
    }

    @Override
    public void print(Object value) {
        // Unlike println, this fails on an object whose text is null.
        print(Objects.requireNonNull(Texts.of(value)));
    }

    @Override
    public void println(Object value) {
        println(Texts.of(value));
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int count) {
        print(new String(bytes, from, count, StandardCharsets.UTF_8));
    }

    @Override
    public PrintStream format(String pattern, Object... arguments) {
        return format(Locale.getDefault(Locale.Category.FORMAT), pattern, arguments);
    }

    @Override
    public PrintStream format(Locale locale, String pattern, Object... arguments) {
        synchronized (lock()) {
            new Formatter((Appendable) this, locale).format(pattern, arguments);
        }
        return this;
    }

    @Override
    public void flush() {
        Monitors.pass(lock());
    }

    @Override
    public boolean checkError() {
        flush();
        if (isClosed) {
            Machine.doubt("printing to a closed stream is an error; leave the stream open");
        }
        return false;
    }

    /** What is printed afterwards would be lost, which only a trace could show. */
    @Override
    public void close() {
        flush();
        isClosed = true;
    }

    /** From JDK 18 on, this overrides a method. */
    public Charset charset() {
        return StandardCharsets.UTF_8;
    }

    /** A stack trace is printed under the stream's lock. */
    @Patch("java.lang.Throwable$WrappedPrintStream")
    static final class TracePatch {
        private PrintStream printStream;

        private native Object originalLock();

        @Replace
        Object lock() {
            return printStream instanceof StandardStream stream ? stream.lock() : originalLock();
        }
    }
}
