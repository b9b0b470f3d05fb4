import java.util.Random;

/** Violated: sorted insertion never passes the last node, so inserting 10 and then 20 misorders. */
public class SortedInsertStopsEarly {
    static class Node {
        int value;
        Node next;

        Node(int value, Node next) {
            this.value = value;
            this.next = next;
        }
    }

    public static void main(String[] args) {
        Random random = new Random();
        Node sentinel = new Node(0, null);
        while (random.nextBoolean()) {
            int value = random.nextInt();
            Node at = sentinel;
            while (at.next != null && at.next.next != null && at.next.value < value) {
                at = at.next;
            }
            at.next = new Node(value, at.next);
        }
        for (Node node = sentinel.next; node != null; node = node.next) {
            assert node.next == null || node.value <= node.next.value;
        }
    }
}
