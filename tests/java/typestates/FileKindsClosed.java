// --check Files
import java.io.BufferedReader;
import java.io.File;
import java.io.FileReader;
import java.io.InputStreamReader;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Formatter;
import java.util.List;
import java.util.Scanner;
import java.util.zip.ZipFile;

public class FileKindsClosed {
    public static void main(String[] args) throws Exception {
        Path path = Path.of("a.txt");
        try (BufferedReader reader = Files.newBufferedReader(path);
                Scanner scanner = new Scanner(new File("a.txt"));
                FileReader inner = new FileReader("a.txt");
                Formatter formatter = new Formatter("c.txt");
                FileChannel channel = FileChannel.open(path);
                ZipFile archive = new ZipFile("a.zip")) {
            formatter.format("%s %s", reader.readLine(), scanner.useDelimiter(",").next());
            System.out.println(channel.size() + archive.size() + new Scanner(inner).nextInt());
        }
        for (String line : List.of(new Scanner(System.in).nextLine())) {
            new BufferedReader(new InputStreamReader(System.in)).lines().forEach(line::equals);
        }
    }
}
