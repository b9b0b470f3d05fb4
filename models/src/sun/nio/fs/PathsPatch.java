package sun.nio.fs;

import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.io.Disk;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Paths can be made and probed. Streams can be opened on what is on the {@link Disk}. */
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

        static native OutputStream originalNewOutputStream(Path path, OpenOption[] options);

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
            boolean isPlain = options.length == count(options, StandardOpenOption.READ);
            if (!Disk.isInstalled(path.toString())
                    && !(Machine.isKnown("hasTypestate") && isPlain)) {
                return originalNewInputStream(path, options);
            }
            if (!isReadable(path)) {
                throw new NoSuchFileException(path.toString());
            }
            return new FileInputStream(path.toFile());
        }

        @Replace
        static OutputStream newOutputStream(Path path, OpenOption[] options) throws IOException {
            int creates = count(options, StandardOpenOption.CREATE);
            int appends = count(options, StandardOpenOption.APPEND);
            int ways = appends + count(options, StandardOpenOption.TRUNCATE_EXISTING);
            int known = creates + ways + count(options, StandardOpenOption.WRITE);
            if (!Machine.isKnown("hasTypestate") || !(path instanceof UnixPath)
                    || options.length > 0 && (ways != 1 || known < options.length)) {
                return originalNewOutputStream(path, options);
            }
            if (options.length > 0 && creates == 0 && !isReadable(path)) {
                throw new NoSuchFileException(path.toString());
            }
            return new FileOutputStream(path.toFile(), appends > 0);
        }

        private static int count(OpenOption[] options, OpenOption wanted) {
            int count = 0;
            for (OpenOption option : options) {
                count += option == wanted ? 1 : 0;
            }
            return count;
        }

        @Replace
        static byte[] readAllBytes(Path path) throws IOException {
            try (InputStream stream = newInputStream(path, new OpenOption[0])) {
                return stream.readAllBytes();
            }
        }
    }
}
