import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** What is true of every random value. */
public class Randomness {
    public static void main(String[] args) {
        Random random = new Random(1);
        show(random.nextInt(1), random.nextInt(5, 6), random.nextLong(1), random.nextInt(3) < 3,
                ThreadLocalRandom.current().nextInt(-2, -1), random.ints(2, 4, 5).sum());
        List<Integer> cards = new ArrayList<>(List.of(1, 2, 3));
        Collections.shuffle(cards);
        Collections.sort(cards);
        show(cards, new TreeSet<>(Set.of("c", "a", "b")));
        show(new UUID(1, -2), UUID.randomUUID().version(),
                UUID.randomUUID().equals(UUID.randomUUID()));
        explain(() -> random.nextInt(0));
        explain(() -> random.nextInt(2, 2));
    }

    static void show(Object... values) {
        for (Object value : values) {
            System.out.print(value + " | ");
        }
        System.out.println();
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
