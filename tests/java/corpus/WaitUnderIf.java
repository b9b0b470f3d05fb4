// violates: assertion
/** Both consumers are woken for one item, and neither looks again. */
public class WaitUnderIf {
    private int items;

    synchronized void consume() {
        try {
            if (items == 0) {
                wait();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        assert items > 0;
        items--;
    }

    synchronized void produce() {
        items++;
        notifyAll();
    }

    public static void main(String[] args) {
        WaitUnderIf shelf = new WaitUnderIf();
        new Thread(shelf::consume).start();
        new Thread(shelf::consume).start();
        shelf.produce();
        shelf.produce();
    }
}
