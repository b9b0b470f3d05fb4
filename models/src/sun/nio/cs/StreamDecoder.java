package sun.nio.cs;

import basl.model.Ascii;
import basl.model.Machine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Arrays;

/** What an InputStreamReader delegates to. Its stream gets the same calls as in the JDK. */
public final class StreamDecoder {
    private static final int ROOM = 8192;
    private static final int NONE = -1;

    private final InputStream source;
    private final Object owner;
    /** What the source last gave. No longer than that, to keep states small. */
    private byte[] fetched = {};
    private int taken;
    /** Characters are decoded two at a time or more, so one may be left over. */
    private int spare = NONE;
    private boolean isClosed;

    private StreamDecoder(InputStream source, Object owner) {
        this.source = source;
        this.owner = owner;
    }

    public static StreamDecoder forInputStreamReader(
            InputStream source, Object owner, Charset charset) {
        return new StreamDecoder(source, owner);
    }

    public static StreamDecoder forInputStreamReader(
            InputStream source, Object owner, String charset) {
        return forInputStreamReader(source, owner, Transcoding.named(charset));
    }

    public int read() throws IOException {
        synchronized (owner) {
            if (spare != NONE) {
                return takeSpare();
            }
            Transcoding.checkOpen(isClosed);
            char[] pair = new char[2];
            int count = decode(pair, 0, pair.length);
            spare = count == pair.length ? pair[1] : NONE;
            return count == 0 ? NONE : pair[0];
        }
    }

    public int read(char[] text, int from, int most) throws IOException {
        synchronized (owner) {
            Transcoding.checkOpen(isClosed);
            Transcoding.checkRange(from, most, text.length);
            boolean hadSpare = spare != NONE && most > 0;
            int count = hadSpare ? 1 : 0;
            if (hadSpare) {
                text[from] = takeSpare();
            }
            if (count == most || hadSpare && !hasBytes()) {
                return count;
            }
            if (count == most - 1) {
                int last = read();
                if (last != NONE) {
                    text[from + count++] = (char) last;
                }
                return count == 0 ? NONE : count;
            }
            int more = decode(text, from + count, most - count);
            if (more == 0 && hadSpare) {
                // Releases disagree on what is returned.
                Machine.unsupported("a stream that ends although bytes were available");
            }
            return more == 0 ? NONE : count + more;
        }
    }

    private char takeSpare() {
        char character = (char) spare;
        spare = NONE;
        return character;
    }

    /** Gives how many characters it stored. It may wait for the source only while it has none. */
    private int decode(char[] text, int from, int most) throws IOException {
        int count = 0;
        while (count < most && (taken < fetched.length || (count == 0 || hasBytes()) && fetch())) {
            text[from + count++] = (char) Ascii.code(fetched[taken++]);
        }
        return count;
    }

    private boolean fetch() throws IOException {
        byte[] bytes = new byte[ROOM];
        int count = source.read(bytes, 0, ROOM);
        if (count == 0 || count > ROOM) {
            Machine.unsupported("a stream that reads no bytes, or too many");
        }
        fetched = Arrays.copyOf(bytes, Math.max(count, 0));
        taken = 0;
        return count > 0;
    }

    private boolean hasBytes() {
        try {
            return taken < fetched.length || source.available() > 0;
        } catch (IOException failure) {
            return false;
        }
    }

    public boolean ready() throws IOException {
        synchronized (owner) {
            Transcoding.checkOpen(isClosed);
            return spare != NONE || hasBytes();
        }
    }

    public void close() throws IOException {
        synchronized (owner) {
            try {
                if (!isClosed) {
                    source.close();
                }
            } finally {
                isClosed = true;
            }
        }
    }
}
