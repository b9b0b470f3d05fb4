import java.util.Random;

/** Holds: a linked stack whose counter is positive always has a node to pop. */
public class StackKnowsItsSize {
    static class Node {
        int value;
        Node next;

        Node(int value, Node next) {
            this.value = value;
            this.next = next;
        }
    }

    private Node top;
    private int size;

    void push(int value) {
        top = new Node(value, top);
        size++;
    }

    void pop() {
        top = top.next;
        size--;
    }

    public static void main(String[] args) {
        Random random = new Random();
        StackKnowsItsSize stack = new StackKnowsItsSize();
        while (random.nextBoolean()) {
            if (random.nextBoolean() && stack.size < Integer.MAX_VALUE) {
                stack.push(random.nextInt());
            } else if (stack.size > 0) {
                stack.pop();
            }
            assert (stack.size == 0) == (stack.top == null);
        }
    }
}
