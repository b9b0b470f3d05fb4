import java.util.Random;

/** Holds: a list of n nodes still has n nodes after it is reversed in place. */
public class ReversalKeepsLength {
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
        int n = random.nextInt();
        if (n < 0) {
            return;
        }
        Node head = null;
        for (int i = 0; i < n; i++) {
            head = new Node(i, head);
        }
        Node reversed = null;
        while (head != null) {
            Node rest = head.next;
            head.next = reversed;
            reversed = head;
            head = rest;
        }
        int length = 0;
        for (Node node = reversed; node != null; node = node.next) {
            length++;
        }
        assert length == n;
    }
}
