package sun.nio.cs;

import basl.model.Ascii;
import basl.model.Machine;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** What an OutputStreamWriter delegates to. Its stream gets the same calls as in the JDK. */
public final class StreamEncoder extends Writer {
    private static final int FULL_ROOM = 8192;
    /** From this release on, the room starts small and grows with the longest write. */
    private static final int GROWING_RELEASE = 19;
    private static final int FIRST_ROOM = 512;

    private final OutputStream target;
    private final int widestCharacter;
    private int room = Machine.release() >= GROWING_RELEASE ? FIRST_ROOM : FULL_ROOM;
    /** No longer than it has to be, to keep states small. */
    private byte[] pending = {};
    private boolean isClosed;

    private StreamEncoder(OutputStream target, Object owner, Charset charset) {
        super(owner);
        this.target = target;
        widestCharacter = charset == StandardCharsets.UTF_8 ? 3 : 1;
    }

    public static StreamEncoder forOutputStreamWriter(
            OutputStream target, Object owner, Charset charset) {
        return new StreamEncoder(target, owner, charset);
    }

    public static StreamEncoder forOutputStreamWriter(
            OutputStream target, Object owner, String charset) {
        return new StreamEncoder(target, owner, Transcoding.named(charset));
    }

    @Override
    public void write(int character) throws IOException {
        write(new char[] {(char) character}, 0, 1);
    }

    @Override
    public void write(String text, int from, int count) throws IOException {
        Transcoding.checkRange(0, count, Integer.MAX_VALUE);
        char[] part = new char[count];
        text.getChars(from, from + count, part, 0);
        write(part, 0, count);
    }

    @Override
    public void write(char[] text, int from, int count) throws IOException {
        synchronized (lock) {
            Transcoding.checkOpen(isClosed);
            Transcoding.checkRange(from, count, text.length);
            if (room < FULL_ROOM && count * widestCharacter > room) {
                drain();
                room = Math.min(count * widestCharacter, FULL_ROOM);
            }
            for (int done = 0; done < count; ) {
                if (pending.length == room) {
                    drain();
                }
                int at = pending.length;
                pending = Arrays.copyOf(pending, Math.min(at + count - done, room));
                while (at < pending.length) {
                    pending[at++] = Ascii.code(text[from + done++]);
                }
            }
        }
    }

    private void drain() throws IOException {
        if (pending.length == 0) {
            return;
        }
        try {
            target.write(pending, 0, pending.length);
        } catch (IOException | RuntimeException failure) {
            giveUp();
        }
        pending = new byte[0];
    }

    /** What the real buffer holds afterwards, and what gets closed, differs between releases. */
    private static void giveUp() {
        Machine.unsupported("a stream that fails under an OutputStreamWriter");
    }

    @Override
    public void flush() throws IOException {
        synchronized (lock) {
            Transcoding.checkOpen(isClosed);
            drain();
            target.flush();
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (lock) {
            if (isClosed) {
                return;
            }
            drain();
            try {
                target.flush();
                target.close();
            } catch (IOException | RuntimeException failure) {
                giveUp();
            }
            isClosed = true;
        }
    }
}
