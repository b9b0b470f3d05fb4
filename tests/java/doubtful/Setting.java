// unknown: a system property
/** Whoever starts the program can set the property. */
public class Setting {
    public static void main(String[] args) {
        assert System.getProperty("mode") == null;
    }
}
