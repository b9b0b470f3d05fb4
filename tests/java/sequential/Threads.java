import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** States, groups and the ends of threads, of which only one can go on at a time. */
public class Threads {
    static final Object LOCK = new Object();

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) {
            Thread.yield();
        }
        System.out.println(state);
    }

    static void waitInEachWay() {
        try {
            synchronized (LOCK) {
                LOCK.wait();
            }
            Thread.sleep(Long.MAX_VALUE);
        } catch (InterruptedException expected) {
            System.out.println(expected.getMessage());
        }
    }

    static void showStates() {
        Thread thread = new Thread(Threads::waitInEachWay);
        await(thread, Thread.State.NEW);
        synchronized (LOCK) {
            thread.start();
            await(thread, Thread.State.BLOCKED);
        }
        await(thread, Thread.State.WAITING);
        synchronized (LOCK) {
            LOCK.notify();
            System.out.println(thread.getState());
        }
        await(thread, Thread.State.TIMED_WAITING);
        thread.interrupt();
        await(thread, Thread.State.TERMINATED);
    }

    static void showGroups() throws InterruptedException {
        ThreadGroup group = new ThreadGroup("workers");
        group.setMaxPriority(3);
        Thread thread = new Thread(group, () -> {
            while (!Thread.interrupted()) {
                LockSupport.park();
            }
        }, "parked");
        thread.setPriority(Thread.MAX_PRIORITY);
        thread.start();
        Thread[] all = new Thread[3];
        System.out.println(Thread.enumerate(all) + " " + all[1].getName() + " "
                + group.activeCount() + " " + thread.getPriority() + group.getParent().getName());
        group.interrupt();
        thread.join();
        System.out.println(thread.getThreadGroup() + " " + thread.getUncaughtExceptionHandler());
    }

    static void showTimer() throws InterruptedException {
        CountDownLatch done = new CountDownLatch(1);
        Timer timer = new Timer("timer");
        timer.schedule(new TimerTask() {
            @Override
            public void run() {
                System.out.println(Thread.currentThread().getName());
                done.countDown();
            }
        }, 1);
        done.await();
        timer.cancel();
    }

    public static void main(String[] args) throws InterruptedException {
        showStates();
        showGroups();
        Thread once = new Thread(() -> System.out.println("ran"));
        once.start();
        once.join();
        once.run();
        showTimer();
    }
}
