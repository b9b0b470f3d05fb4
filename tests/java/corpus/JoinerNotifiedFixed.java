// violates: nothing
/** Everyone is notified. */
public class JoinerNotifiedFixed {
    static class Worker extends Thread {
        private boolean mayGo;

        @Override
        public synchronized void run() {
            try {
                while (!mayGo) {
                    wait();
                }
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }

        synchronized void release() {
            mayGo = true;
            notifyAll();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Worker worker = new Worker();
        worker.start();
        new Thread(worker::release).start();
        worker.join();
    }
}
