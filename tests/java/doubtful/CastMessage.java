// unknown: the wording of a message
/** It fails on HotSpot, which names both classes. */
public class CastMessage {
    public static void main(String[] args) {
        Object text = "1";
        try {
            System.out.println((Integer) text);
        } catch (ClassCastException thrown) {
            assert !thrown.toString().matches(".*Integer.*");
        }
    }
}
