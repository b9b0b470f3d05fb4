import java.nio.charset.Charset;
import java.util.Arrays;

/** Charsets by their names. */
public class Charsets {
    public static void main(String[] args) {
        for (String name : new String[] {"utf8", "UTF-16LE", "windows-1252", "IBM037"}) {
            System.out.println(Arrays.toString("a\u00e9".getBytes(Charset.forName(name))));
        }
        System.out.println(Charset.defaultCharset() + " " + Charset.isSupported("no-such"));
    }
}
