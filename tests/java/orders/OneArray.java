// violated: race
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Classes that are safe for threads race on an array that they are given. */
public class OneArray {
    public static void main(String[] args) throws Exception {
        Collection<String> names = new ConcurrentLinkedQueue<>(List.of("a"));
        String[] copy = new String[1];
        new Thread(() -> names.toArray(copy)).start();
        names.toArray(copy);
    }
}
