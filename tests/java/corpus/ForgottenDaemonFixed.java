// violates: nothing
/** The background thread is a daemon. */
public class ForgottenDaemonFixed {
    static synchronized void serve() {
        try {
            while (true) {
                ForgottenDaemonFixed.class.wait();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) {
        Thread server = new Thread(ForgottenDaemonFixed::serve);
        server.setDaemon(true);
        server.start();
    }
}
