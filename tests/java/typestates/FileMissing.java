// --check Files
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.IOException;
import java.io.PrintWriter;

public class FileMissing {
    static String firstLine(String path) throws IOException {
        BufferedReader in = new BufferedReader(new FileReader(path)); // violation
        String line = in.readLine();
        if (line == null) {
            return "";
        }
        in.close();
        return line;
    }

    public static void main(String[] args) throws IOException {
        PrintWriter out = new PrintWriter(new FileWriter("copy.txt")); // violation
        out.println(firstLine("notes.txt"));
        out.close();
    }
}
