import java.util.Random;

/** Violated: popping and adding six entries of 400000000 wraps the total below zero. */
public class StackSumOverflows {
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
        Node top = null;
        while (random.nextBoolean()) {
            top = new Node(random.nextInt(400000001), top);
        }
        int total = 0;
        while (top != null) {
            total += top.value;
            top = top.next;
        }
        assert total >= 0;
    }
}
