// violates: deadlock
/** Two threads wait at a gate, and opening it wakes only one. */
public class NotifyOne {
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
        notify();
    }

    public static void main(String[] args) {
        NotifyOne gate = new NotifyOne();
        new Thread(gate::pass).start();
        new Thread(gate::pass).start();
        gate.open();
    }
}
