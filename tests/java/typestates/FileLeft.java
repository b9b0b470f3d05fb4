// --check Files
import java.io.FileInputStream;
import java.io.IOException;

public class FileLeft {
    public static void main(String[] args) throws IOException {
        try (FileInputStream safe = new FileInputStream("a")) {
            safe.read();
        }
        FileInputStream left = new FileInputStream("b"); // possible
        left.read();
        left.close();
    }
}
