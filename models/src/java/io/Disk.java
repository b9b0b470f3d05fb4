package java.io;

import basl.model.Machine;
import jdk.internal.loader.Resources;

/** Which files there are: the JDK's and the class path's, and for typestates any other. */
public final class Disk {
    private Disk() {}

    public static boolean isInstalled(String path) {
        return path.startsWith(Resources.JAVA_HOME) || path.startsWith(Resources.CLASS_PATH);
    }

    /** The contents, or null. A library that looks for a file of its own accord finds none. */
    static StoredFile.Contents probe(String path) {
        boolean matters = Machine.isKnown("hasTypestate") || Machine.isKnown("namesFiles");
        return matters || isInstalled(path) ? find(path) : null;
    }

    static StoredFile.Contents find(String path) {
        if (!isInstalled(path)) {
            StoredFile.requireDisk();
            return StoredFile.find(path);
        }
        StoredFile.Contents contents = new StoredFile.Contents();
        contents.bytes = Resources.at(path);
        return contents.bytes == null ? null : contents;
    }
}
