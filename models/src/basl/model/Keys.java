package basl.model;

/** Gives each text by which the program asks the linker for something a number. */
public final class Keys {
    private static final int PRIME = 0x0100_0193;

    private Keys() {}

    public static int number(String key) {
        char[] characters = Texts.characters(key);
        int hash = 0;
        for (char character : characters) {
            hash = (hash ^ character) * PRIME;
        }
        return Linked.number(hash, characters);
    }

    /** A class as a key names it. */
    public static String nameOf(Class<?> type) {
        return type.getName().replace('.', '/');
    }

    @Pure
    static boolean areSame(char[] one, char[] other) {
        if (one.length != other.length) {
            return false;
        }
        for (int i = 0; i < one.length; i++) {
            if (one[i] != other[i]) {
                return false;
            }
        }
        return true;
    }
}
