// violates: deadlock
/** A background thread waits for work for ever, and keeps the program alive. */
public class ForgottenDaemon {
    static synchronized void serve() {
        try {
            while (true) {
                ForgottenDaemon.class.wait();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) {
        Thread server = new Thread(ForgottenDaemon::serve);
        server.start();
    }
}
