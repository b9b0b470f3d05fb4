// violates: nothing
/** The text is made before the stream is locked. */
public class FormatUnderLockFixed {
    @Override
    public synchronized String toString() {
        return "account";
    }

    synchronized void log() {
        System.out.println("changed");
    }

    public static void main(String[] args) {
        FormatUnderLockFixed account = new FormatUnderLockFixed();
        new Thread(account::log).start();
        System.out.println(account);
    }
}
