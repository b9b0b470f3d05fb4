// violates: deadlock
/** printf holds the stream while it calls toString, and another thread prints under the lock. */
public class FormatUnderLock {
    @Override
    public synchronized String toString() {
        return "account";
    }

    synchronized void log() {
        System.out.println("changed");
    }

    public static void main(String[] args) {
        FormatUnderLock account = new FormatUnderLock();
        new Thread(account::log).start();
        System.out.printf("%s", account);
    }
}
