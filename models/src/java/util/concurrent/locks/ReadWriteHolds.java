package java.util.concurrent.locks;

import basl.concurrent.Turnstile;
import basl.concurrent.Waiter;
import basl.model.Atomic;
import basl.model.Label;
import basl.model.Machine;

/** Who holds a read-write lock, and who waits for it. */
@Label("{lock}")
final class ReadWriteHolds extends Turnstile implements Exclusive {
    /** A condition's waiters ask for zero. */
    static final int WRITE = 0;
    static final int READ = 1;

    final ReadWriteLock lock;
    final boolean isFair;
    private Thread writer;
    private int writes;
    /** One for each hold, and those of a thread together. */
    private Read reads;

    private static final class Read {
        final Thread thread = Thread.currentThread();
        Read next;
    }

    ReadWriteHolds(ReadWriteLock lock, boolean isFair) {
        super(lock);
        this.lock = lock;
        this.isFair = isFair;
    }

    @Override
    protected boolean isAvailable(int request) {
        return isHeld() || writer == null && (request == READ || reads == null);
    }

    @Override
    protected boolean barges(int request) {
        if (isHeld() || request == READ && ownRead() != null) {
            return true;
        }
        return !isFair && (request == WRITE || line.first().request == READ);
    }

    @Override
    protected void take(int request) {
        if (request == WRITE) {
            writer = Thread.currentThread();
            writes++;
            return;
        }
        Read own = ownRead();
        Read read = new Read();
        if (own == null) {
            read.next = reads;
            reads = read;
        } else {
            read.next = own.next;
            own.next = read;
        }
    }

    @Override
    protected void blameHolders(int request, boolean isFirm) {
        Machine.blame(writer, isFirm);
        for (Read read = reads; request == WRITE && read != null; read = read.next) {
            Machine.blame(read.thread, isFirm);
        }
    }

    private Read ownRead() {
        Read read = reads;
        while (read != null && read.thread != Thread.currentThread()) {
            read = read.next;
        }
        return read;
    }

    @Atomic
    boolean releaseRead() {
        Read own = ownRead();
        if (own == null) {
            return false;
        }
        if (own == reads) {
            reads = own.next;
        }
        for (Read read = reads; read != null; read = read.next) {
            if (read.next == own) {
                read.next = own.next;
            }
        }
        return true;
    }

    @Atomic
    boolean releaseWrite() {
        if (!isHeld()) {
            return false;
        }
        if (--writes == 0) {
            writer = null;
        }
        return true;
    }

    @Atomic
    int countReads(boolean isOwnOnly) {
        int count = 0;
        for (Read read = reads; read != null; read = read.next) {
            if (!isOwnOnly || read.thread == Thread.currentThread()) {
                count++;
            }
        }
        return count;
    }

    @Atomic
    int countWrites(boolean isOwnOnly) {
        return !isOwnOnly || isHeld() ? writes : 0;
    }

    @Atomic
    Thread writer() {
        return writer;
    }

    @Atomic
    @Override
    public boolean isHeld() {
        return writer == Thread.currentThread();
    }

    @Atomic
    @Override
    public int releaseAll() {
        if (reads != null) {
            Machine.unsupported("awaiting a condition while holding the read lock too");
        }
        int holds = writes;
        writes = 0;
        writer = null;
        return holds;
    }

    @Override
    public void readmit(Waiter waiter) {
        line.add(waiter);
    }

    @Atomic
    @Override
    public void reacquire(Waiter waiter, int holds) {
        awaitTurn(waiter);
        writes = holds;
    }
}
