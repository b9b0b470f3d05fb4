import java.util.Hashtable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The hash codes of tables of texts are exact, though another table has an identity for a key. */
public class TableSums {
    public static void main(String[] args) {
        Map<Object, Integer> owners = new ConcurrentHashMap<>();
        owners.put(new Object(), 1);
        owners.values().forEach(System.out::println);

        Map<String, Integer> counts = new ConcurrentHashMap<>(Map.of("one", 1));
        counts.put("two", 2);
        System.out.println(counts.hashCode());
        System.out.println(counts.keySet().hashCode());
        System.out.println(counts.entrySet().hashCode());
        System.out.println(counts.entrySet().iterator().next().hashCode());
        System.out.println(new Hashtable<>(counts).hashCode());
    }
}
