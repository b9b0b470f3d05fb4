package java.io;

import basl.model.Machine;
import jdk.internal.loader.Resources;

/** Which files there are: the JDK's and the class path's, and for typestates any other. */
public final class Disk {
    private Disk() {}

    public static boolean isInstalled(String path) {
        return path.startsWith(Resources.JAVA_HOME) || path.startsWith(Resources.CLASS_PATH);
    }

    /** The contents, or null. A library that looks for a file goes on without it, in doubt. */
    static StoredFile.Contents probe(String path) {
        if (Machine.isKnown("hasTypestate") || Machine.isKnown("namesFiles") || isInstalled(path)) {
            return find(path);
        }
        if (!Machine.isKnown("isBooting")) {
            Machine.doubt("a file was taken to be missing; put it on the class path");
        }
        return null;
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
