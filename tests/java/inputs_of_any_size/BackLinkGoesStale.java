import java.util.Random;

/** Violated: unlinking leaves a stale back link, as when -273 is removed from 5, -273, 5. */
public class BackLinkGoesStale {
    static class Node {
        int value;
        Node previous;
        Node next;
    }

    public static void main(String[] args) {
        Random random = new Random();
        Node sentinel = new Node();
        Node last = sentinel;
        while (random.nextBoolean()) {
            Node node = new Node();
            node.value = random.nextInt();
            node.previous = last;
            last.next = node;
            last = node;
        }
        for (Node node = sentinel.next; node != null; node = node.next) {
            if (node.value == -273) {
                node.previous.next = node.next;
                break;
            }
        }
        for (Node node = sentinel; node.next != null; node = node.next) {
            assert node.next.previous == node;
        }
    }
}
