import java.util.Vector;

/** Two lossless connectors. Whether a reader ends depends only on how many items they hold. */
public class Buffers {
    abstract static class Connector {
        private boolean isClosed;

        abstract int size();

        abstract void store(Object item);

        abstract Object fetch();

        synchronized void put(Object item) throws InterruptedException {
            while (size() == 3) {
                wait();
            }
            store(item);
            notifyAll();
        }

        synchronized void close() {
            isClosed = true;
            notifyAll();
        }

        synchronized boolean hasNext() throws InterruptedException {
            while (size() == 0 && !isClosed) {
                wait();
            }
            return size() > 0;
        }

        synchronized Object next() {
            notifyAll();
            return fetch();
        }
    }

    static class Ring extends Connector {
        private final Object[] items = new Object[3];
        private int head;
        private int count;

        @Override
        int size() {
            return count;
        }

        @Override
        void store(Object item) {
            items[(head + count) % items.length] = item;
            count++;
        }

        @Override
        Object fetch() {
            Object item = items[head];
            head = (head + 1) % items.length;
            count--;
            return item;
        }
    }

    static class Line extends Connector {
        private final Vector<Object> items = new Vector<>();

        @Override
        int size() {
            return items.size();
        }

        @Override
        void store(Object item) {
            items.add(item);
        }

        @Override
        Object fetch() {
            return items.remove(0);
        }
    }

    static void read(Connector in) {
        try {
            while (in.hasNext()) {
                System.out.println(in.next());
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Connector connector = args.length == 0 ? new Ring() : new Line();
        new Thread(() -> read(connector)).start();
        java.util.Random random = new java.util.Random();
        for (int sent = 0; sent < 9; sent++) {
            connector.put(random.nextInt(20));
        }
        connector.close();
    }
}
