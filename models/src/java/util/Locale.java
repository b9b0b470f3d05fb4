package java.util;

import basl.model.Machine;
import java.io.Serializable;

/** The locales that format numbers and change case alike, so that models may ignore which it is. */
public final class Locale implements Cloneable, Serializable {
    public static final Locale ROOT = new Locale("");
    public static final Locale ENGLISH = new Locale("en");
    public static final Locale US = new Locale("en_US");
    public static final Locale UK = new Locale("en_GB");

    private final String name;

    /** Takes no String, so that it cannot be taken for the JDK's public constructor. */
    private Locale(CharSequence name) {
        this.name = name.toString();
    }

    @Override
    public Object clone() {
        Machine.unsupported("cloning a Locale");
        return null;
    }

    @Override
    public String toString() {
        return name;
    }
}
