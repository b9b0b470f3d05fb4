// unknown: the order of texts
/** Default names are not in the order of creation. */
public class SortedName {
    public static void main(String[] args) {
        String older = new Object().toString();
        String newer = new Object().toString();
        assert older.compareTo(newer) < 0;
    }
}
