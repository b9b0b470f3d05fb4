package java.util.concurrent.locks;

import basl.concurrent.Waiter;

/** What a condition needs of its lock. */
interface Exclusive {
    boolean isHeld();

    /** Lets go of every hold, and says how many there were. */
    int releaseAll();

    /** In an atomic call: puts a thread whose wait is over in line, if the lock keeps one. */
    void readmit(Waiter waiter);

    void reacquire(Waiter waiter, int holds);
}
