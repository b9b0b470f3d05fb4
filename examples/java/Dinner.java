/** Dining philosophers who cannot deadlock, since one of them is left-handed. */
public class Dinner {
    record Diner(Object first, Object second) implements Runnable {
        @Override
        public void run() {
            while (true) {
                synchronized (first) {
                    synchronized (second) {
                        Thread.onSpinWait();
                    }
                }
            }
        }
    }

    public static void main(String[] args) {
        int seats = args.length > 0 ? Integer.parseInt(args[0]) : 5;
        Object head = new Object();
        Object left = head;
        for (int seat = 1; seat < seats; seat++) {
            Object right = new Object();
            new Thread(new Diner(left, right)).start();
            left = right;
        }
        new Thread(new Diner(head, left)).start();
    }
}
