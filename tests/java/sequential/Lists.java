import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedList;
import java.util.List;
import java.util.ListIterator;
import java.util.Vector;

/** Lists, their iterators and views, and Collections. */
public class Lists {
    static void exercise(List<Integer> list) {
        for (int i = 0; i < 12; i++) {
            list.add(i * 5 % 12);
        }
        list.add(2, 99);
        show(list.remove(0), list.remove(Integer.valueOf(3)), list.set(1, -1), list.indexOf(8));
        list.removeIf(i -> i % 4 == 0);
        list.subList(1, 3).clear();
        list.replaceAll(i -> i + 1);
        for (ListIterator<Integer> cursor = list.listIterator(); cursor.hasNext();) {
            if (cursor.next() == 7) {
                cursor.add(70);
            }
        }
        show(list, list.hashCode(), list.equals(new ArrayList<>(list)),
                list.toArray(new Integer[0]).length, list.toArray(Integer[]::new)[0]);
        list.sort(Comparator.reverseOrder());
        show(list);
        attempt(() -> list.get(50));
        attempt(() -> {
            for (Integer element : list) {
                list.add(element);
            }
        });
    }

    public static void main(String[] args) {
        exercise(new ArrayList<>());
        exercise(new LinkedList<>());
        exercise(new Vector<>());
        exercise(Collections.synchronizedList(new ArrayList<>()));
        List<Integer> many = new ArrayList<>();
        for (int i = 0; i < 80; i++) {
            many.add(i * 31 % 83);
        }
        Collections.sort(many);
        show(many, Collections.binarySearch(many, 31), Collections.max(many));
        many.sort(Comparator.comparingInt(i -> i % 7));
        Collections.reverse(many);
        Collections.rotate(many, 3);
        Collections.swap(many, 0, 1);
        show(many, Collections.frequency(many, 0), Collections.nCopies(2, "x"),
                Collections.emptyList(), Collections.singletonList(1));
        show(List.of(), List.of(1), List.of(1, 2), List.of(1, 2, 3).subList(1, 3),
                List.copyOf(Arrays.asList("a", "b", "c")).indexOf("c"));
        attempt(() -> List.of(1).add(2));
        attempt(() -> List.of(1, null));
        attempt(() -> Collections.unmodifiableList(many).clear());
        explain(() -> many.get(80));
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
