// --check Streams
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Arrays;

public class FileWritten {
    public static void main(String[] args) throws IOException {
        File file = new File("kept.txt");
        try (PrintWriter out = new PrintWriter(file)) {
            out.printf("%d lines%n", 2);
        }
        try (FileWriter out = new FileWriter(file.getPath(), true)) {
            out.write("second");
            System.out.println(file.length());
        }
        try (BufferedReader in = new BufferedReader(new FileReader(file))) {
            System.out.println(in.readLine() + in.readLine() + in.readLine());
        }
        FileInputStream in = new FileInputStream(file);
        System.out.println(in.read() + " " + in.skip(2) + " " + in.available());
        try (FileOutputStream first = new FileOutputStream(file)) {
            first.write("abcdef".getBytes());
            new FileOutputStream(file).write('x');
            first.write('g');
        }
        System.out.println(file.delete() + " " + file.exists() + " " + file.delete());
        System.out.println(Arrays.toString(in.readAllBytes()) + in.read() + in.read(new byte[0]));
        System.out.println(file + " " + file.hashCode() + " " + new File("a", "b").getName());
        try {
            new FileReader(file).close();
        } catch (IOException e) {
            System.out.println(e);
        }
        File temporary = File.createTempFile("basl", null);
        System.out.println(temporary.isFile() + " " + temporary.length() + temporary.delete());
        in.close();
        try {
            in.read(); // violation
        } catch (IOException e) {
            return;
        }
    }
}
