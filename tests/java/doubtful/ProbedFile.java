// unknown: a java.io.File on the disk
import java.nio.file.Files;
import java.nio.file.Path;

public class ProbedFile {
    public static void main(String[] args) {
        assert !Files.exists(Path.of("settings.txt"));
    }
}
