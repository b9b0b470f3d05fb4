/**
 * A producer, three stages and a listener, joined by four connectors of one slot each, as in the
 * paper on Bandera. A writer does not wait for the slot to be empty, so items can be lost.
 */
public class Pipeline {
    static final int EMPTY = -1;
    static final int STOP = 0;

    static class Connector {
        private int slot = EMPTY;

        synchronized void put(int item) {
            slot = item;
            notifyAll();
        }

        synchronized int take() throws InterruptedException {
            while (slot == EMPTY) {
                wait();
            }
            int item = slot;
            slot = EMPTY;
            return item;
        }
    }

    static class Stage extends Thread {
        private final Connector in;
        private final Connector out;

        /** The last stage has no way out, and prints. */
        Stage(Connector in, Connector out) {
            this.in = in;
            this.out = out;
        }

        @Override
        public void run() {
            try {
                for (int item = in.take(); item != STOP; item = in.take()) {
                    if (out == null) {
                        System.out.println("received " + item);
                    } else {
                        out.put(item + 1);
                    }
                }
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            if (out != null) {
                out.put(STOP);
            }
        }
    }

    public static void main(String[] args) {
        int items = args.length > 0 ? Integer.parseInt(args[0]) : 9;
        Connector first = new Connector();
        Connector in = first;
        for (int stage = 1; stage <= 4; stage++) {
            Connector out = stage < 4 ? new Connector() : null;
            new Stage(in, out).start();
            in = out;
        }
        for (int item = 1; item <= items; item++) {
            first.put(item);
        }
        first.put(STOP);
    }
}
