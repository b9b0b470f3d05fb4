// --check Files
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Formatter;
import java.util.Scanner;

public class FileKinds {
    public static void main(String[] args) throws Exception {
        Files.newBufferedWriter(Path.of("a.txt")).write("a"); // violation
        Files.newOutputStream(Path.of("b.txt")).write(1); // violation
        Files.newBufferedReader(Path.of("a.txt")).readLine(); // violation
        Files.newInputStream(Path.of("a.txt")).read(); // violation
        new Scanner(new File("a.txt")).hasNext(); // violation
        new Scanner(Path.of("a.txt")).hasNext(); // violation
        new Formatter("c.txt").flush(); // violation
        new Scanner("a.txt").next();
        new Formatter().format("a");
    }
}
