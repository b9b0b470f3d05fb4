import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.IllegalFormatException;
import java.util.List;

/** Wrappers, and the calls that they make on the streams under them. */
public class StreamWrappers {
    static int seed = 1;

    static int below(int bound) {
        seed = seed * 1103515245 + 12345;
        return (seed >>> 16) % bound;
    }

    static class Source extends InputStream {
        int left = below(20);

        @Override
        public int read() {
            return left == 0 ? -1 : 'a' + --left;
        }

        @Override
        public int read(byte[] bytes, int from, int most) throws IOException {
            System.out.print("<read " + from + " " + most + ">");
            return super.read(bytes, from, Math.min(most, 1 + below(4)));
        }

        @Override
        public int available() {
            System.out.print("<available>");
            return below(2) * left;
        }

        @Override
        public void close() {
            System.out.print("<close>");
        }
    }

    static class Sink extends OutputStream {
        @Override
        public void write(int value) {
            System.out.print("<byte>");
        }

        @Override
        public void write(byte[] bytes, int from, int count) {
            System.out.print("<write " + count + " " + bytes[from + count - 1] + ">");
        }

        @Override
        public void flush() {
            System.out.print("<flush>");
        }

        @Override
        public void close() {
            System.out.print("<close>");
        }
    }

    interface Step {
        Object take(int kind) throws IOException;
    }

    static void walk(Step step) {
        for (int i = 0; i < 14; i++) {
            try {
                System.out.print(step.take(below(20)) + " ");
            } catch (IOException e) {
                System.out.print(e + " ");
            } catch (IndexOutOfBoundsException e) {
                System.out.print("bounds ");
            }
        }
        System.out.println();
    }

    static Object decode(Reader in, int kind) throws IOException {
        char[] text = "......".toCharArray();
        if (kind == 0) {
            in.close();
        }
        return kind < 4 ? (Object) in.ready()
                : kind < 11 ? in.read() : in.read(text, 1, below(7)) + new String(text);
    }

    static Object buffer(InputStream in, int kind) throws IOException {
        byte[] bytes = "......".getBytes();
        switch (kind) {
            case 0 -> in.close();
            case 1, 2 -> in.mark(3);
            case 3, 4 -> in.reset();
            default -> { }
        }
        return kind < 6 ? (Object) in.available()
                : kind < 12 ? in.read() : in.read(bytes, 1, below(7)) + new String(bytes);
    }

    static Object encode(Writer out, int kind) throws IOException {
        switch (kind) {
            case 0 -> out.close();
            case 1, 2 -> out.flush();
            case 3, 4 -> out.write("long".repeat(below(1500)));
            case 5, 6, 7 -> out.append(kind == 5 ? null : "some".repeat(below(99)));
            case 8, 9, 10 -> out.write("abcdef", below(4), below(6) - 1);
            default -> out.write('a' + kind);
        }
        return kind;
    }

    static void formatInPieces() {
        PrintWriter printer = new PrintWriter(new Writer() {
            @Override
            public void write(char[] piece, int from, int count) {
                System.out.print("<" + new String(piece, from, count) + ">");
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        });
        printer.printf("a%4s%-3d%%%s%05.1f%2$x%<c%b end%n", "bc", 65, "", 2.5, null);
        for (String bad : List.of("some %s%s", "none %s%y")) {
            try {
                printer.printf(bad, 1);
            } catch (IllegalFormatException failure) {
                System.out.println(failure.getMessage());
            }
        }
    }

    public static void main(String[] args) throws IOException {
        for (int round = 0; round < 12; round++) {
            Reader reader = new InputStreamReader(new Source());
            walk(kind -> decode(reader, kind));
            InputStream buffered = new BufferedInputStream(new Source(), 3);
            walk(kind -> buffer(buffered, kind));
            Writer writer = round % 2 == 0
                    ? new OutputStreamWriter(new Sink(), StandardCharsets.US_ASCII)
                    : new OutputStreamWriter(new BufferedOutputStream(new Sink(), 9), "UTF-8");
            walk(kind -> encode(writer, kind));
        }

        StringWriter text = new StringWriter();
        PrintWriter printer = new PrintWriter(text);
        printer.printf("%3d|%s%n", 7, "x").append('y').println(1.5);
        printer.close();
        printer.print("late");
        System.out.println(text + " " + printer.checkError());

        formatInPieces();

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        printer = new PrintWriter(bytes, true);
        printer.print("held");
        System.out.println(bytes.size());
        printer.format("%s\n", " and flushed");
        printer.println("too");
        InputStream both = new SequenceInputStream(
                new BufferedInputStream(new ByteArrayInputStream(bytes.toByteArray())),
                new ByteArrayInputStream("last".getBytes()));
        try (LineNumberReader lines = new LineNumberReader(new InputStreamReader(both, "UTF-8"))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                System.out.println(lines.getLineNumber() + " " + line);
            }
        }

        PushbackReader back = new PushbackReader(new StringReader("b"));
        back.unread('a');
        printer = new PrintWriter(System.out);
        printer.println(back.read() + " " + back.read() + " " + back.read());
        System.out.println("first");
        printer.flush();
    }
}
