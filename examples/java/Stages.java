/** Bandera's pipeline again, with a method for each stage, so that a property can name one. */
public class Stages {
    static final int EMPTY = -1;
    static final int STOP = 0;
    static final int ITEMS = 9;

    static final Connector FIRST = new Connector();
    static final Connector SECOND = new Connector();
    static final Connector THIRD = new Connector();
    static final Connector FOURTH = new Connector();

    static class Connector {
        private int slot = EMPTY;

        synchronized void put(int item) {
            slot = item;
            notifyAll();
        }

        void close() {
            put(STOP);
        }

        synchronized int take() {
            while (slot < 0) {
                try {
                    wait();
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            }
            int item = slot;
            slot = EMPTY;
            return item;
        }

        void relayTo(Connector out) {
            boolean isOpen = true;
            while (isOpen) {
                int item = take();
                isOpen = item != STOP;
                if (isOpen) {
                    out.put(item + 1);
                }
            }
        }
    }

    static void stage1() {
        FIRST.relayTo(SECOND);
        SECOND.close();
    }

    static void stage2() {
        SECOND.relayTo(THIRD);
        THIRD.close();
    }

    static void stage3() {
        THIRD.relayTo(FOURTH);
        FOURTH.close();
    }

    static void listen() {
        int item;
        while ((item = FOURTH.take()) != STOP) {
            System.out.println("received " + item);
        }
    }

    public static void main(String[] args) {
        new Thread(Stages::stage1).start();
        new Thread(Stages::stage2).start();
        new Thread(Stages::stage3).start();
        new Thread(Stages::listen).start();
        for (int sent = 1; sent <= ITEMS; sent++) {
            FIRST.put(sent);
        }
        FIRST.close();
    }
}
