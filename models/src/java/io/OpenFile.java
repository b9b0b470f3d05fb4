package java.io;

import basl.model.Atomic;
import java.util.Arrays;

/** A file descriptor. Each of its operations is one step, as a system call is. */
final class OpenFile {
    private final boolean appends;
    /** Null once it is closed. */
    private volatile StoredFile.Contents contents;
    private int position;

    private OpenFile(StoredFile.Contents contents, boolean appends) {
        this.contents = contents;
        this.appends = appends;
    }

    static OpenFile toRead(String path) throws FileNotFoundException {
        StoredFile.Contents contents = Disk.find(path);
        if (contents == null) {
            throw new FileNotFoundException(path + " (No such file or directory)");
        }
        return new OpenFile(contents, false);
    }

    static OpenFile toWrite(String path, boolean appends) {
        StoredFile.requireDisk();
        return new OpenFile(StoredFile.create(path, appends), appends);
    }

    @Atomic
    int available() throws IOException {
        return Math.max(stored().length - position, 0);
    }

    @Atomic
    int read(byte[] bytes, int from, int most) throws IOException {
        if (isNothing(bytes, from, most)) {
            return 0;
        }
        int count = Math.min(available(), most);
        if (count == 0) {
            return -1;
        }
        System.arraycopy(stored(), position, bytes, from, count);
        position += count;
        return count;
    }

    @Atomic
    void skip(int count) throws IOException {
        stored();
        position += count;
    }

    @Atomic
    void write(byte[] bytes, int from, int count) throws IOException {
        if (isNothing(bytes, from, count)) {
            return;
        }
        byte[] old = stored();
        int at = appends ? old.length : position;
        position = at + count;
        contents.bytes = Arrays.copyOf(old, Math.max(old.length, position));
        System.arraycopy(bytes, from, contents.bytes, at, count);
    }

    void close() {
        contents = null;
    }

    private byte[] stored() throws IOException {
        if (contents == null) {
            throw new IOException("Stream Closed");
        }
        return contents.bytes;
    }

    static boolean isNothing(byte[] bytes, int from, int count) {
        if (count > bytes.length - from || from < 0 || count < 0) {
            throw new IndexOutOfBoundsException();
        }
        return count == 0;
    }
}
