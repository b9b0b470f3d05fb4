import java.util.LinkedList;
import java.util.Random;

/** Violated: a LinkedList meant to keep the last twelve readings also keeps the thirteenth. */
public class LinkedListWindowTooWide {
    public static void main(String[] args) {
        Random random = new Random();
        LinkedList<Integer> window = new LinkedList<>();
        while (random.nextBoolean()) {
            if (window.size() > 12) {
                window.removeFirst();
            }
            window.addLast(random.nextInt());
        }
        assert window.size() <= 12;
    }
}
