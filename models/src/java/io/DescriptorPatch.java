package java.io;

import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/** The system's calls that take a file descriptor. */
@Patch("java.io.FileDescriptor")
final class DescriptorPatch {
    private static final int FIRST_FREE = 3;

    private int fd;
    /** Null for the standard streams. */
    private OpenFile file;

    @Replace
    static long getHandle(int number) {
        return -1;
    }

    @Replace
    static boolean getAppend(int number) {
        return false;
    }

    @Replace({"sync", "sync0"})
    void synchronise() {}

    @Replace
    void close0() {
        if (file != null) {
            file.close();
            fd = -1;
        }
    }

    void open(OpenFile opened) {
        file = opened;
        fd = FIRST_FREE;
    }

    OpenFile opened() {
        if (file == null) {
            Machine.unsupported("standard input, or a file descriptor that was never opened");
        }
        return file;
    }

    void write(byte[] bytes, int from, int count) throws IOException {
        if (file != null || fd != 1 && fd != 2) {
            opened().write(bytes, from, count);
        } else if (!OpenFile.isNothing(bytes, from, count) && fd == 1) {
            Machine.print(Texts.characters(new String(bytes, from, count)));
        }
    }

    /** Reads. */
    @Patch("java.io.FileInputStream")
    static final class InputPatch {
        private DescriptorPatch fd;

        @Replace
        void open0(String path) throws FileNotFoundException {
            fd.open(OpenFile.toRead(path));
        }

        @Replace
        int read0() throws IOException {
            byte[] one = new byte[1];
            return readBytes(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Replace
        int readBytes(byte[] bytes, int from, int most) throws IOException {
            return fd.opened().read(bytes, from, most);
        }

        @Replace
        int available0() throws IOException {
            return fd.opened().available();
        }

        /** The callers subtract one from the other, and take them only for a hint. */
        @Replace
        long length0() throws IOException {
            return available0();
        }

        @Replace
        long position0() {
            return 0;
        }

        @Replace
        boolean isRegularFile() {
            return true;
        }

        /** It may go beyond the end. */
        @Replace
        long skip0(long count) throws IOException {
            if (count < 0 || count > Short.MAX_VALUE) {
                Machine.unsupported("skipping back, or far, in a file");
            }
            fd.opened().skip((int) count);
            return count;
        }

        /** Two files need no channels between them. */
        @Replace
        long transferTo(OutputStream target) throws IOException {
            byte[] rest = ((InputStream) (Object) this).readAllBytes();
            target.write(rest, 0, rest.length);
            return rest.length;
        }
    }

    /** Writes. */
    @Patch("java.io.FileOutputStream")
    static final class OutputPatch {
        private DescriptorPatch fd;

        @Replace
        void open0(String path, boolean appends) {
            fd.open(OpenFile.toWrite(path, appends));
        }

        @Replace
        void write(int value, boolean appends) throws IOException {
            fd.write(new byte[] {(byte) value}, 0, 1);
        }

        @Replace
        void writeBytes(byte[] bytes, int from, int count, boolean appends) throws IOException {
            fd.write(bytes, from, count);
        }
    }

    /** No call blocks, so no thread has to stand in for another. */
    @Patch("jdk.internal.misc.Blocker")
    static final class BlockingPatch {
        @Replace
        static Thread currentCarrierThread() {
            return null;
        }
    }

    /** No one can tell when a descriptor that nothing leads to is closed. */
    @Patch("java.io.FileCleanable")
    static final class CleanerPatch {
        @Replace("<clinit>")
        static void initialise() {}

        @Replace({"register", "unregister"})
        static void ignore(FileDescriptor descriptor) {}
    }
}
