import java.util.Random;

/** Violated: the fast pointer steps past the end of a list of odd length, as for n = 11. */
public class RunnerFallsOffList {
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
        if (n < 10) {
            return;
        }
        Node head = null;
        for (int i = 0; i < n; i++) {
            head = new Node(i, head);
        }
        Node slow = head;
        Node fast = head;
        while (fast != null) {
            fast = fast.next.next;
            slow = slow.next;
        }
        assert slow != null;
    }
}
