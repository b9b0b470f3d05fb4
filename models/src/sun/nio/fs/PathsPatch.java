package sun.nio.fs;

import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.io.Disk;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;

/** Paths can be made and probed. Only the JDK's files and the class path's can be opened. */
@Patch("sun.nio.fs.UnixNativeDispatcher")
final class PathsPatch {
    @Replace("<clinit>")
    static void initialise() {}

    @Replace
    static byte[] getcwd() {
        return Settings.atStart("user.dir").getBytes();
    }

    @Replace
    static Object copyToNativeBuffer(Object path) {
        Machine.unsupported("a file of java.nio.file");
        return null;
    }

    /** What a File can answer. */
    @Patch("java.nio.file.Files")
    static final class FilesPatch {
        static native InputStream originalNewInputStream(Path path, OpenOption[] options);

        @Replace({"exists", "isRegularFile"})
        static boolean isThere(Path path, LinkOption[] options) {
            return isReadable(path);
        }

        @Replace
        static boolean notExists(Path path, LinkOption[] options) {
            return !isReadable(path);
        }

        @Replace
        static boolean isDirectory(Path path, LinkOption[] options) {
            return isReadable(path) && path.toFile().isDirectory();
        }

        @Replace
        static boolean isReadable(Path path) {
            if (!(path instanceof UnixPath)) {
                Machine.unsupported("another file system");
            }
            return path.toFile().exists();
        }

        @Replace
        static InputStream newInputStream(Path path, OpenOption[] options) throws IOException {
            if (!Disk.isInstalled(path.toString())) {
                return originalNewInputStream(path, options);
            }
            if (!isReadable(path)) {
                throw new NoSuchFileException(path.toString());
            }
            return new FileInputStream(path.toFile());
        }

        @Replace
        static byte[] readAllBytes(Path path) throws IOException {
            try (InputStream stream = newInputStream(path, new OpenOption[0])) {
                return stream.readAllBytes();
            }
        }
    }
}
