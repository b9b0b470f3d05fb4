// --check Files
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;

public class FilePrinted {
    static class Indenting extends PrintWriter {
        Indenting(Writer target, int depth) {
            super(target);
        }
    }

    static class Log extends PrintWriter {
        Log(Writer unused) throws IOException {
            super("log.txt");
        }
    }

    public static void main(String[] args) throws IOException {
        new PrintWriter(System.out, true).println("on the console");
        new Indenting(new StringWriter(), 2).println("in memory"); // possible
        try (PrintWriter closed = new PrintWriter("closed.txt")) {
            closed.println(1);
        }
        new PrintWriter("left.txt").println(2); // violation
        new Log(null).println(3); // violation
    }
}
