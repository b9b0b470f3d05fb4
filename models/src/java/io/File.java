package java.io;

import basl.model.Label;
import basl.model.Machine;

/** A path on a system like Unix. */
@Label("File({path})")
public class File implements Serializable, Comparable<File> {
    private static final int SHORTEST_PREFIX = 3;
    private static final int HASH_MASK = 1234321;

    final String path;

    public File(String path) {
        StoredFile.requireDisk();
        if (path.isEmpty() || path.endsWith("/") || path.contains("//")) {
            Machine.unsupported("a path that is empty or has a slash too many");
        }
        this.path = path;
    }

    public File(String parent, String child) {
        this(parent == null ? child : parent + "/" + child.toString());
    }

    public File(File parent, String child) {
        this(parent == null ? null : parent.path, child);
    }

    public static File createTempFile(String prefix, String suffix) throws IOException {
        StoredFile.requireDisk();
        String ending = suffix == null ? ".tmp" : suffix;
        if (prefix.length() < SHORTEST_PREFIX || prefix.contains("/") || ending.contains("/")) {
            Machine.unsupported("a bad name for a temporary file");
        }
        return new File(StoredFile.createFresh("/tmp/" + prefix, ending));
    }

    public String getPath() {
        return path;
    }

    public String getName() {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    public boolean exists() {
        return StoredFile.find(path) != null;
    }

    public boolean isFile() {
        return StoredFile.find(path) != null;
    }

    public long length() {
        StoredFile.Contents contents = StoredFile.find(path);
        return contents == null ? 0 : contents.bytes.length;
    }

    public boolean delete() {
        return StoredFile.delete(path);
    }

    public void deleteOnExit() {}

    @Override
    public int compareTo(File other) {
        return path.compareTo(other.path);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof File file && compareTo(file) == 0;
    }

    @Override
    public int hashCode() {
        return path.hashCode() ^ HASH_MASK;
    }

    @Override
    public String toString() {
        return getPath();
    }
}
