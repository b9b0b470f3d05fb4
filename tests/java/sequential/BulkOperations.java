import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;

/** Methods that the concurrent collections override, and texts that show an identity as keys. */
public class BulkOperations {
    public static void main(String[] args) {
        for (BlockingQueue<Integer> queue : List.<BlockingQueue<Integer>>of(
                new LinkedBlockingQueue<>(), new LinkedBlockingDeque<>())) {
            queue.addAll(List.of(1, 2, 3, 4));
            System.out.println(queue.removeIf(item -> queue.size() == 4 && item % 2 == 0));
            queue.addAll(List.of(5, 6, 7));
            System.out.println(queue.retainAll(List.of(1, 3, 5, 7)) + " " + queue);
            System.out.println(queue.removeAll(List.of(7)) + " " + queue.removeAll(List.of(8)));
            queue.forEach(item -> {
                queue.clear();
                System.out.println(item);
            });
        }
        Set<String> keys = ConcurrentHashMap.newKeySet();
        keys.add("a");
        Set<String> anyCase = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        anyCase.addAll(List.of("A", "B"));
        System.out.println(keys.removeAll(anyCase) + " " + keys.removeAll(List.of("a")));
        Object named = new Object();
        Set<String> names = new HashSet<>(List.of(named.toString(), new Object().toString()));
        System.out.println(names.size() + " " + names.contains("" + named));
    }
}
