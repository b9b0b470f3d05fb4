package java.io;

import basl.model.Atomic;
import basl.model.Getter;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import jdk.internal.misc.Unsafe;

/** Does without Unsafe, with which the real class swaps its buffer. */
@Patch("java.io.BufferedInputStream")
final class BufferedInputStreamPatch {
    private static final int DEFAULT_SIZE = 8192;

    private BufferedInputStreamPatch() {}

    @Replace("<clinit>")
    static void initialise() {}

    @Getter("DEFAULT_BUFFER_SIZE")
    static int defaultSize() {
        return DEFAULT_SIZE;
    }

    /** Later JDKs put off making the buffer, and so would swap it on the first read. */
    @Replace("<init>")
    static void construct(BufferedInputStream self, InputStream source, int size) {
        if (size <= 0) {
            throw new IllegalArgumentException("Buffer size <= 0");
        }
        self.in = source;
        self.buf = new byte[size];
        self.markpos = -1;
    }

    @Getter("U")
    static Unsafe swapper() {
        Machine.unsupported("a mark that outgrows the buffer of a BufferedInputStream");
        return null;
    }

    @Replace
    static void close(BufferedInputStream self) throws IOException {
        if (takeBuffer(self) != null) {
            InputStream source = self.in;
            self.in = null;
            if (source != null) {
                source.close();
            }
        }
    }

    @Atomic
    private static byte[] takeBuffer(BufferedInputStream self) {
        byte[] buffer = self.buf;
        self.buf = null;
        return buffer;
    }
}
