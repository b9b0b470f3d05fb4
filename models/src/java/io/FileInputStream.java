package java.io;

import basl.model.Machine;

/** Reads a {@link StoredFile}. */
public class FileInputStream extends InputStream {
    private final OpenFile file;

    public FileInputStream(String path) throws FileNotFoundException {
        this(new File(path));
    }

    public FileInputStream(File path) throws FileNotFoundException {
        file = OpenFile.toRead(path);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return file.read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes) throws IOException {
        return file.read(bytes, 0, bytes.length);
    }

    @Override
    public int read(byte[] bytes, int from, int most) throws IOException {
        return file.read(bytes, from, most);
    }

    @Override
    public int available() throws IOException {
        return file.available();
    }

    /** It may go beyond the end. */
    @Override
    public long skip(long count) throws IOException {
        if (count < 0 || count > Short.MAX_VALUE) {
            Machine.unsupported("skipping back, or far, in a file");
        }
        file.skip((int) count);
        return count;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
