package java.io;

import basl.model.Atomic;
import basl.model.Label;
import basl.model.Machine;
import basl.model.Shown;

/**
 * What a path leads to. A file that the program has not written may be missing, be empty or have a
 * line, and stays so. Each run is thus one on some disk, but not every disk is tried.
 */
@Label("File({path})")
@Shown("state")
final class StoredFile {
    private static StoredFile latest;

    private final StoredFile earlier = latest;
    private final String path;
    private String state;
    /** Null if it is missing. A stream keeps these even if the file is deleted. */
    private Contents contents;

    static final class Contents {
        byte[] bytes = {};
    }

    private StoredFile(String path) {
        this.path = path;
        latest = this;
    }

    /** Only typestates have files. Elsewhere a missing one would hide what the user looks for. */
    static void requireDisk() {
        if (!Machine.isKnown("hasTypestate")) {
            Machine.unsupported("a java.io.File on the disk, or a stream on one");
        }
        Machine.doubt("files are tried only as missing, empty or one line, and never fail later; "
                + "close each stream on a file with try-with-resources");
    }

    /** The contents, or null if the file is missing. */
    @Atomic
    static Contents find(String path) {
        StoredFile file = at(path);
        if (file.state == null) {
            switch (Machine.choose(0, 2)) {
                case 0 -> file.become("one line", new byte[] {'1', '\n'});
                case 1 -> file.become("empty", new byte[0]);
                default -> file.state = "missing";
            }
        }
        return file.contents;
    }

    @Atomic
    static Contents create(String path, boolean keepsOld) {
        StoredFile file = at(path);
        if (!keepsOld || find(path) == null) {
            file.become("new", new byte[0]);
        }
        return file.contents;
    }

    @Atomic
    static boolean delete(String path) {
        boolean wasThere = find(path) != null;
        StoredFile file = at(path);
        file.state = "missing";
        file.contents = null;
        return wasThere;
    }

    /** Creates a file under a name that is not in use. */
    @Atomic
    static String createFresh(String prefix, String suffix) {
        int count = 0;
        for (StoredFile file = latest; file != null; file = file.earlier) {
            count++;
        }
        String path = prefix + count + suffix;
        if (at(path).state != null) {
            Machine.unsupported("a temporary file whose name is taken");
        }
        create(path, false);
        return path;
    }

    private void become(String described, byte[] bytes) {
        state = described;
        contents = contents == null ? new Contents() : contents;
        contents.bytes = bytes;
    }

    private static StoredFile at(String path) {
        String name = "/" + path.substring(path.lastIndexOf('/') + 1) + "/";
        String steps = "/" + path + "/";
        if (name.equals("//") || name.equals("/./") || name.equals("/../") || path.contains("\0")
                || path.startsWith("/") && !path.startsWith("/tmp/")) {
            Machine.unsupported("a path that may lead to a directory, a device or a system's file");
        }
        for (StoredFile file = latest; file != null; file = file.earlier) {
            if (file.path.equals(path)) {
                return file;
            }
            String other = "/" + file.path + "/";
            String othersName = other.substring(other.lastIndexOf('/', file.path.length()));
            if (other.contains(name) || steps.contains(othersName)) {
                Machine.unsupported("two paths that may lead to one file");
            }
        }
        return new StoredFile(path);
    }
}
