// --check Files
import java.net.Socket;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SocketChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarFile;
import java.util.logging.FileHandler;

public class FileKindsUnmodelled {
    public static void main(String[] args) throws Exception {
        Path path = Path.of("a.txt");
        FileChannel.open(path); // possible
        AsynchronousFileChannel.open(path); // possible
        Files.newByteChannel(path); // possible
        Files.newDirectoryStream(path); // possible
        Files.lines(path); // possible
        Files.walk(path); // possible
        FileSystems.getDefault().newWatchService(); // possible
        Pipe.open(); // possible
        new FileHandler("a.log"); // possible
        SocketChannel.open(); // possible
        new JarFile("a.jar").size(); // possible
        new Socket().isBound(); // possible
    }
}
