package java.io;

/** Writes a {@link StoredFile}. */
public class FileOutputStream extends OutputStream {
    private final OpenFile file;

    public FileOutputStream(String path) throws FileNotFoundException {
        this(new File(path), false);
    }

    public FileOutputStream(String path, boolean appends) throws FileNotFoundException {
        this(new File(path), appends);
    }

    public FileOutputStream(File path) throws FileNotFoundException {
        this(path, false);
    }

    public FileOutputStream(File path, boolean appends) throws FileNotFoundException {
        file = OpenFile.toWrite(path, appends);
    }

    @Override
    public void write(int value) throws IOException {
        file.write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        file.write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int from, int count) throws IOException {
        file.write(bytes, from, count);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
