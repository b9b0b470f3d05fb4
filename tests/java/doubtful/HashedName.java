// unknown: the order of a hash table
import java.util.HashMap;
import java.util.Map;

/** The keys are default names, whose hash codes vary from run to run. */
public class HashedName {
    public static void main(String[] args) {
        Map<String, Integer> numbers = new HashMap<>();
        numbers.put(new Object().toString(), 1);
        numbers.put(new Object().toString(), 2);
        assert numbers.values().iterator().next() > 0;
    }
}
