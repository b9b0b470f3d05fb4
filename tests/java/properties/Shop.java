import java.util.concurrent.atomic.AtomicInteger;

/** What the properties beside it are about. */
public class Shop {
    enum Phase { OPEN, CLOSED }

    static class Item {
        Item next;
        long weight;
    }

    static class Gift extends Item {
        boolean isWrapped;
    }

    interface Counter {
        void count();
    }

    static final int MOST = 2;
    static final AtomicInteger SOLD = new AtomicInteger();
    static int stock = MOST;
    static int[] shelves;
    static Item first;
    static Phase phase;
    static Integer boxed;
    static double price = Double.NaN;

    private int till;

    synchronized void sell(int amount) {
        till += amount;
        stock--;
        SOLD.incrementAndGet();
    }

    static void unused(String note) {
        while (true) {
            stock = note.length();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Shop shop = new Shop();
        Gift gift = new Gift();
        first = gift;
        gift.isWrapped = true;
        shelves = new int[] {0, 7};
        phase = Phase.OPEN;
        boxed = 1000;
        Thread clerk = new Thread(() -> shop.sell(5));
        clerk.start();

        for (int i = 0; i < 1; i++) {
            shop.sell(10 + i);
        }
        clerk.join();
        phase = Phase.CLOSED;
    }
}
