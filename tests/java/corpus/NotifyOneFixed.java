// violates: nothing
/** Opening the gate wakes every thread. */
public class NotifyOneFixed {
    private boolean isOpen;

    synchronized void pass() {
        try {
            while (!isOpen) {
                wait();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    synchronized void open() {
        isOpen = true;
        notifyAll();
    }

    public static void main(String[] args) {
        NotifyOneFixed gate = new NotifyOneFixed();
        new Thread(gate::pass).start();
        new Thread(gate::pass).start();
        gate.open();
    }
}
