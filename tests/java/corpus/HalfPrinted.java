// violates: assertion
/** printf writes piece by piece, so a reader that goes round the writer may see half a line. */
import java.io.PrintWriter;
import java.io.StringWriter;

public class HalfPrinted {
    public static void main(String[] args) throws InterruptedException {
        StringWriter log = new StringWriter();
        PrintWriter printer = new PrintWriter(log);
        Thread other = new Thread(() -> printer.printf("%s=%s", "a", "b"));
        other.start();
        String seen = log.toString();
        other.join();
        assert seen.isEmpty() || seen.equals("a=b");
    }
}
