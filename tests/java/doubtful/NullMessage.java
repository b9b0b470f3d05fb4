// unknown: the wording of a message
/** It holds on HotSpot, which names the method. */
public class NullMessage {
    static String name;

    public static void main(String[] args) {
        try {
            name.length();
        } catch (NullPointerException thrown) {
            assert thrown.getMessage().contains("String.length()");
        }
    }
}
