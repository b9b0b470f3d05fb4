// --check Streams
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;

public class FileRead {
    public static void main(String[] args) throws IOException {
        for (int round = 0; round < 3; round++) {
            try (BufferedReader in = new BufferedReader(new FileReader("notes.txt"))) {
                System.out.println(in.readLine());
            }
        }
    }
}
