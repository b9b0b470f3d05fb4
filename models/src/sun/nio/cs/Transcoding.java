package sun.nio.cs;

import java.io.IOException;
import java.nio.charset.Charset;

/** The checks that the encoder and the decoder share. */
final class Transcoding {
    private Transcoding() {}

    static Charset named(String name) {
        return name == null ? Charset.defaultCharset() : Charset.forName(name);
    }

    static void checkOpen(boolean isClosed) throws IOException {
        if (isClosed) {
            throw new IOException("Stream closed");
        }
    }

    static void checkRange(int from, int count, int length) {
        if (from < 0 || count < 0 || count > length - from) {
            throw new IndexOutOfBoundsException();
        }
    }
}
