package java.util.concurrent;

/** A queue as a thread pool sees it. Nothing here calls the user's code. */
interface WorkSource<E> {
    /** What an idle worker watches besides the queue. It is asked inside atomic calls. */
    interface Idler {
        boolean mayGiveUp();

        boolean isStopped();
    }

    boolean offerWork(E task);

    boolean hasWork();

    /** Waits for a task. Gives null only when the idler may give up. */
    E takeWork(Idler idler);
}
