/**
 * Three threads push onto one stack, beside args[0] objects that none of them touches. With a
 * second argument, those are made when there is already another thread.
 */
public class Untouched {
    private record Node(int value, Node next) {}

    static Object[] scenery;
    static volatile Node top;
    static volatile boolean isAwake;

    public static void main(String[] args) {
        isAwake = args.length == 1;
        if (!isAwake) {
            new Thread(() -> isAwake = true).start();
        }
        scenery = new Object[Integer.parseInt(args[0])];
        for (int i = 0; i < scenery.length; i++) {
            scenery[i] = new Node(i, null);
        }
        while (!isAwake) {
            Thread.onSpinWait();
        }
        for (int value = 1; value <= 3; value++) {
            int pushed = value;
            new Thread(() -> push(pushed)).start();
        }
    }

    private static void push(int value) {
        for (int round = 0; round < 3; round++) {
            top = new Node(3 * value + round, top);
        }
        int count = 0;
        for (Node node = top; node != null; node = node.next) {
            count += node.value > 0 ? 1 : 0;
        }
        assert count > 0 && scenery != null;
    }
}
