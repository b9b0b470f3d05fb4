import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Hash tables and trees, in the order in which the JVM traverses them. */
public class Maps {
    static void exercise(Map<String, Integer> map) {
        for (String word : "a rose is a rose by any other name Aa BB x y z p q r s".split(" ")) {
            map.merge(word, 1, Integer::sum);
        }
        show(map.put("is", 7), map.putIfAbsent("is", 8), map.remove("by"), map.remove("x", 2),
                map.getOrDefault("none", -1), map.computeIfAbsent("new", String::length),
                map.computeIfPresent("any", (key, value) -> null), map.replace("y", 1, 5),
                map.compute("z", (key, value) -> value + 1), map.containsValue(7));
        map.keySet().remove("p");
        map.entrySet().removeIf(entry -> entry.getKey().equals("q"));
        map.replaceAll((key, value) -> value * 2);
        map.forEach((key, value) -> System.out.print(key + value));
        show(map, map.keySet(), map.values(), map.hashCode(), map.equals(new HashMap<>(map)));
        attempt(() -> map.put(null, 1));
        attempt(() -> {
            for (String key : map.keySet()) {
                map.remove(key);
            }
        });
    }

    public static void main(String[] args) {
        exercise(new HashMap<>());
        exercise(new LinkedHashMap<>());
        exercise(new TreeMap<>());
        exercise(new Hashtable<>());
        show(new Hashtable<>(new TreeMap<>(Map.of(1, "a", 12, "b"))).clone());
        NavigableMap<Integer, String> tree = new TreeMap<>();
        Set<Long> longs = new HashSet<>();
        for (int i = 0; i < 20; i++) {
            tree.put(i * 7 % 20 * 5, "v" + i);
            longs.add(i * -123_456_789_012L);
        }
        show(tree.floorKey(12), tree.higherEntry(15), tree.headMap(20), tree.pollFirstEntry(),
                tree.subMap(40, true, 55, false).descendingMap(), longs);
        NavigableSet<String> sorted = new TreeSet<>(Comparator.reverseOrder());
        Collections.addAll(sorted, "b", "c", "a");
        Set<String> linked = new LinkedHashSet<>(sorted);
        linked.retainAll(List.of("a", "c"));
        show(sorted, sorted.ceiling("bb"), linked);
        Map<Integer, Integer> recent = new LinkedHashMap<>(4, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Integer, Integer> eldest) {
                return size() > 2;
            }
        };
        recent.put(1, 1);
        recent.put(2, 2);
        recent.get(1);
        recent.put(3, 3);
        show(recent, Map.of("k", 1), Map.of(1, 2, 3, 4, 5, 6).get(3), Set.of(1, 2, 3).contains(4));
        explain(() -> Set.of(1, 2, 1));
    }

    static void show(Object... values) {
        for (Object value : values) {
            System.out.print(value + " | ");
        }
        System.out.println();
    }

    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (RuntimeException thrown) {
            System.out.println(thrown.getClass().getName());
        }
    }

    static void explain(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (RuntimeException thrown) {
            System.out.println(thrown);
        }
    }
}
