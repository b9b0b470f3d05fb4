import java.util.Random;

/** Holds: a linked queue has a head exactly when it has a tail, and nothing follows the tail. */
public class QueueEndsAgree {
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
        Node head = null;
        Node tail = null;
        while (random.nextBoolean()) {
            if (random.nextBoolean()) {
                Node node = new Node(random.nextInt(), null);
                if (tail == null) {
                    head = node;
                } else {
                    tail.next = node;
                }
                tail = node;
            } else if (head != null) {
                head = head.next;
                if (head == null) {
                    tail = null;
                }
            }
            assert (head == null) == (tail == null);
            assert tail == null || tail.next == null;
        }
    }
}
