// --check Streams
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;

public class ClosedByWrapper {
    public static void main(String[] args) throws IOException {
        Reader inner = new StringReader("one");
        try (BufferedReader outer = new BufferedReader(inner)) {
            outer.readLine();
        }
        inner.read(); // violation
    }
}
