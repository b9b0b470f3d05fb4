package java.util;

import basl.model.Patch;
import basl.model.Replace;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;

/** Reads a file by a stream, since channels are not modelled. */
@Patch("java.util.Scanner")
final class ScannerPatch {
    private native void originalNew(Readable source);

    @Replace("<init>")
    void open(File file) throws FileNotFoundException {
        open(file, Charset.defaultCharset().newDecoder());
    }

    @Replace("<init>")
    void open(File file, CharsetDecoder decoder) throws FileNotFoundException {
        originalNew(new InputStreamReader(new FileInputStream(file), decoder));
    }
}
