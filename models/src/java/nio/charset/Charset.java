package java.nio.charset;

import basl.model.Machine;

/** One of the charsets that agree on ASCII, which is all the text that the models encode. */
public final class Charset {
    private final String name;

    Charset(String name) {
        this.name = name;
    }

    public static Charset defaultCharset() {
        return StandardCharsets.UTF_8;
    }

    public static Charset forName(String name) {
        Charset[] known = {
            StandardCharsets.UTF_8, StandardCharsets.US_ASCII, StandardCharsets.ISO_8859_1,
        };
        for (Charset charset : known) {
            if (charset.name.equalsIgnoreCase(name)) {
                return charset;
            }
        }
        Machine.unsupported("a charset other than UTF-8, US-ASCII and ISO-8859-1");
        return null;
    }

    public String name() {
        return name;
    }

    @Override
    public boolean equals(Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
