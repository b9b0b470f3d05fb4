// violates: nothing
/** The line is made first, and written in one piece. */
import java.io.PrintWriter;
import java.io.StringWriter;

public class HalfPrintedFixed {
    public static void main(String[] args) throws InterruptedException {
        StringWriter log = new StringWriter();
        PrintWriter printer = new PrintWriter(log);
        Thread other = new Thread(() -> printer.print(String.format("%s=%s", "a", "b")));
        other.start();
        String seen = log.toString();
        other.join();
        assert seen.isEmpty() || seen.equals("a=b");
    }
}
