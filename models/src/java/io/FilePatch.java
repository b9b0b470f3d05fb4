package java.io;

import basl.model.Before;
import basl.model.From;
import basl.model.Label;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/** A path on a system like Unix, which leads to a {@link StoredFile}. */
@Label("File({path})")
@Patch("java.io.File")
final class FilePatch {
    private static final int SHORTEST_PREFIX = 3;

    @Replace
    static File createTempFile(String prefix, String suffix, File folder) {
        StoredFile.requireDisk();
        String ending = suffix == null ? ".tmp" : suffix;
        if (prefix.length() < SHORTEST_PREFIX || prefix.contains("/") || ending.contains("/")
                || folder != null) {
            Machine.unsupported("a temporary file with a bad name, or in a given folder");
        }
        return new File(StoredFile.createFresh("/tmp/" + prefix, ending));
    }

    @Replace
    void deleteOnExit() {}

    /** What a library then finds missing may be a file that the program means it to have. */
    @From("program")
    @Patch({"java.io.File", "java.nio.file.Files", "java.nio.file.FileSystem", "java.nio.file.Path",
        "java.nio.file.Paths"})
    static final class NamingPatch {
        @Before({"<init>", "of", "get", "getPath", "exists", "notExists", "isFile", "isRegularFile",
            "isDirectory", "canRead", "isReadable", "length", "lastModified"})
        static void name() {
            Machine.makeKnown("namesFiles");
        }
    }

    /** The system's calls that take a path. From JDK 21 on, each name ends in a zero. */
    @Patch("java.io.UnixFileSystem")
    static final class CallsPatch {
        @Replace
        int getBooleanAttributes0(File file) {
            boolean isThere = Disk.probe(file.getPath()) != null;
            return isThere ? FileSystem.BA_EXISTS | FileSystem.BA_REGULAR : 0;
        }

        @Replace({"checkAccess", "checkAccess0"})
        boolean allows(File file, int access) {
            return Disk.probe(file.getPath()) != null && access != FileSystem.ACCESS_EXECUTE;
        }

        @Replace({"getLength", "getLength0"})
        long length(File file) {
            StoredFile.Contents contents = Disk.probe(file.getPath());
            return contents == null ? 0 : contents.bytes.length;
        }

        @Replace({"getLastModifiedTime", "getLastModifiedTime0"})
        long time(File file) {
            if (!Disk.isInstalled(file.getPath()) && Disk.probe(file.getPath()) != null) {
                Machine.unsupported("the time at which a file was changed");
            }
            return 0;
        }

        @Replace
        boolean delete0(File file) {
            StoredFile.requireDisk();
            return StoredFile.delete(file.getPath());
        }

        /** There are no links. */
        @Replace
        String canonicalize0(String path) {
            return new File(path).toPath().normalize().toString();
        }
    }
}
