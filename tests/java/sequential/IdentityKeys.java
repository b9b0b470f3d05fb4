import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Look-ups by identity, whose results do not depend on the hash codes. */
public class IdentityKeys {
    enum Colour { RED, GREEN, BLUE }

    record Key(Colour colour, Object owner, int number) {}

    public static void main(String[] args) {
        Object[] objects = new Object[14];
        Map<Object, Integer> map = new HashMap<>();
        Map<Object, Integer> table = new Hashtable<>();
        Map<Object, Integer> identities = new IdentityHashMap<>();
        Map<Object, Integer> linked = new LinkedHashMap<>();
        for (Map<Object, Integer> each : List.of(map, table, identities, linked)) {
            for (int i = 0; i < objects.length; i++) {
                objects[i] = i < 3 ? Colour.values()[i] : new Object();
                each.put(objects[i], i);
            }
            each.put(new Key(Colour.RED, objects[5], 1), 50);
            show(each.remove(objects[4]), each.get(objects[13]), each.get(Colour.GREEN),
                    each.get(new Object()), each.get(new Key(Colour.RED, objects[5], 1)),
                    each.get(new Key(Colour.RED, objects[6], 1)), each.size());
        }
        show(linked.values(), Set.of(Colour.RED, Colour.BLUE, objects[3]).contains(Colour.BLUE),
                Map.of(Colour.RED, 1, Colour.GREEN, 2).get(Colour.GREEN));
        List<Object> changing = new ArrayList<>(List.of(Colour.RED));
        Set<Object> set = new HashSet<>();
        set.add(changing);
        show(set.contains(List.of(Colour.RED)), set);
        changing.add(1);
        show(set.contains(changing));
        String text = objects[3].toString();
        show(text.startsWith("java.lang.Object@"), text.equals(objects[3].toString()));
    }

    static void show(Object... values) {
        for (Object value : values) {
            System.out.print(value + " | ");
        }
        System.out.println();
    }
}
