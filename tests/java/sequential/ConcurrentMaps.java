import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;

/** The concurrent maps, with the order of their entries. */
public class ConcurrentMaps {
    /** Prints what each call gives, or the class of what it throws. */
    static void show(Callable<?>... calls) {
        for (Callable<?> call : calls) {
            try {
                System.out.print(call.call() + "; ");
            } catch (Throwable thrown) {
                System.out.print(thrown.getClass().getName() + "; ");
            }
        }
        System.out.println();
    }

    record Point(int x, int y) {}

    enum Colour { RED, GREEN }

    public static void main(String[] args) {
        ConcurrentHashMap<String, Integer> map = new ConcurrentHashMap<>();
        show(() -> map.put("one", 1), () -> map.putIfAbsent("one", 2), () -> map.put("x", null));
        show(() -> map.get(null), () -> map.replace("two", 2), () -> map.getOrDefault("two", 0));
        show(() -> map.merge("two", 200, Integer::sum), () -> map.merge("two", 1, Integer::sum));
        show(() -> map.replace("two", 200, 0), () -> map.replace("two", 201, 2), () -> map);
        show(() -> map.computeIfAbsent("three", String::length), () -> map.remove("one", 5));
        show(() -> map.computeIfPresent("one", (key, old) -> null), map::size, map::values);
        show(() -> map.compute("two", (key, old) -> old / 0), () -> map.containsValue(2));
        show(() -> map.computeIfAbsent("self", key -> map.put(key, 1)), map::keySet);
        map.replaceAll((key, value) -> value + 1);
        show(() -> map.values().removeIf(value -> value == 3), map::entrySet);
        show(() -> map.equals(Map.of("three", 6)), () -> map.keySet().add("no"));
        map.clear();
        show(map::isEmpty, () -> map);
        order(new ConcurrentHashMap<>());
        order(new ConcurrentHashMap<>(2));
        keys();
        sorted();
    }

    static void order(Map<Integer, Integer> map) {
        for (int i = 0; i < 26; i++) {
            map.put(i * i * 37 % 1009, i);
            if (i % 5 == 0) {
                show(map::keySet);
            }
        }
        Map<Integer, Integer> copy = new ConcurrentHashMap<>();
        copy.putAll(Map.of(9, 0, 18, 0));
        show(() -> copy, () -> new ConcurrentHashMap<>(map).keySet());
    }

    static void keys() {
        Set<Point> points = ConcurrentHashMap.newKeySet();
        show(() -> points.add(new Point(0, 31)), () -> points.add(new Point(1, 0)));
        show(() -> points.add(new Point(1, 0)), () -> points.remove(new Point(0, 31)));
        show(() -> points);
        Map<Colour, Integer> colours = new ConcurrentHashMap<>();
        show(() -> colours.put(Colour.RED, 1), () -> colours.merge(Colour.GREEN, 2, Integer::sum));
        show(() -> colours.remove(Colour.RED), () -> colours);
    }

    static void sorted() {
        ConcurrentSkipListMap<Integer, String> map = new ConcurrentSkipListMap<>();
        for (int i = 1; i < 7; i++) {
            map.put(i * 3 % 7, "v" + i);
        }
        show(() -> map, map::size, () -> map.floorKey(0), () -> map.higherEntry(3), map::lastKey);
        ConcurrentNavigableMap<Integer, String> part = map.subMap(2, 5).descendingMap();
        show(part::keySet, part::size, () -> part.put(5, "x"), () -> part.headMap(3, true));
        show(() -> part.tailMap(9), () -> part.ceilingKey(9), part::pollFirstEntry, part::values);
        show(() -> map.merge(1, "!", String::concat), () -> map.remove(2, "no"), map::clone);
        part.clear();
        show(part::firstKey, map::descendingKeySet, () -> map.get(null));
        ConcurrentSkipListSet<String> set = new ConcurrentSkipListSet<>(List.of("b", "c", "a"));
        show(() -> set.add("a"), set::pollFirst, () -> set.headSet("c"), () -> set);
    }
}
