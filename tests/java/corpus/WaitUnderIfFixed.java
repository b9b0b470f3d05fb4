// violates: nothing
/** A consumer looks again after each wait. */
public class WaitUnderIfFixed {
    private int items;

    synchronized void consume() {
        try {
            while (items == 0) {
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
        WaitUnderIfFixed shelf = new WaitUnderIfFixed();
        new Thread(shelf::consume).start();
        new Thread(shelf::consume).start();
        shelf.produce();
        shelf.produce();
    }
}
