// --check Iterators
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

public class Unasked {
    public static void main(String[] args) {
        List<String> names = new ArrayList<>(List.of("a", "b", "c"));
        for (String name : names) {
            System.out.println(name);
        }
        Iterator<String> each = names.iterator();
        if (each.hasNext()) {
            each.next();
            each.remove();
            each.next(); // violation
        }
    }
}
