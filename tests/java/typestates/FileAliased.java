// --check Streams
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;

public class FileAliased {
    public static void main(String[] args) throws IOException {
        FileOutputStream out = new FileOutputStream("a");
        out.close();
        if (!new File("a").exists() || new File("b").exists() != new File("b").exists()) {
            out.write(1); // possible
        }
        if (!new File("./a").exists()) {
            out.write(2); // possible
        }
    }
}
