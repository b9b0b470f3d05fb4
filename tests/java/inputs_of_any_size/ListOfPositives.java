import java.util.Random;

/** Holds: a list built only from positive numbers shows only positive numbers when it is walked. */
public class ListOfPositives {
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
        while (random.nextBoolean()) {
            int value = random.nextInt();
            if (value > 0) {
                head = new Node(value, head);
            }
        }
        for (Node node = head; node != null; node = node.next) {
            assert node.value > 0;
        }
    }
}
