package basl.concurrent;

/** A thread's place in a {@link Line}. */
public final class Waiter {
    public final Thread thread = Thread.currentThread();
    /** What the thread waits for, in the terms of the line's owner. */
    public final int request;
    /** Whether another thread has told it to go on. Only atomic calls use this. */
    public boolean isCalled;
    Waiter next;

    public Waiter(int request) {
        this.request = request;
    }
}
