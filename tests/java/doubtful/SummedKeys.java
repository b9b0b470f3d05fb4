// unknown: an identity hash code
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The hash code of a table is as arbitrary as that of its key. */
public class SummedKeys {
    public static void main(String[] args) {
        Map<Object, Integer> counts = new ConcurrentHashMap<>();
        counts.put(new Object(), 1);
        assert counts.hashCode() != 0;
    }
}
