import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Exchanger;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Latches, semaphores, barriers and phasers. */
public class ConcurrentSynchronisers {
    interface Action {
        void run() throws Exception;
    }

    /** Prints what each call gives, or the class of what it throws. */
    static void show(Callable<?>... calls) {
        for (Callable<?> call : calls) {
            try {
                System.out.print(call.call() + "; ");
            } catch (Throwable thrown) {
                System.out.print(thrown.getClass().getName() + "; ");
            }
        }
        System.out.println();
    }

    static void attempt(Action... actions) {
        for (Action action : actions) {
            show(() -> {
                action.run();
                return "returned";
            });
        }
    }

    static final TimeUnit UNIT = TimeUnit.MILLISECONDS;

    public static void main(String[] args) {
        CountDownLatch latch = new CountDownLatch(1);
        show(() -> latch.await(1, UNIT), latch::getCount, () -> new CountDownLatch(-1));
        attempt(latch::countDown, latch::countDown, latch::await);
        Thread.currentThread().interrupt();
        attempt(latch::await, latch::await);
        semaphore(new Semaphore(2));
        semaphore(new Semaphore(2, true));
        barrier();
        phaser();
        show(() -> new Exchanger<String>().exchange("alone", 1, UNIT));
    }

    static void semaphore(Semaphore permits) {
        show(() -> permits.tryAcquire(3), permits::tryAcquire, permits::availablePermits);
        show(() -> permits.tryAcquire(2, 1, UNIT), () -> permits.tryAcquire(1, UNIT));
        attempt(() -> permits.release(3), permits::acquire, () -> permits.acquire(-1));
        attempt(() -> permits.release(Integer.MAX_VALUE));
        show(permits::drainPermits, permits::availablePermits, permits::isFair);
    }

    static void barrier() {
        CyclicBarrier single = new CyclicBarrier(1, () -> System.out.println("tripped"));
        show(single::await, single::await, single::getParties);
        CyclicBarrier pair = new CyclicBarrier(2);
        show(() -> pair.await(1, UNIT), pair::isBroken, pair::await, pair::getNumberWaiting);
        pair.reset();
        Thread.currentThread().interrupt();
        show(pair::isBroken, pair::await, pair::isBroken, Thread::interrupted);
        CyclicBarrier failing = new CyclicBarrier(1, () -> {
            throw new ArithmeticException();
        });
        show(failing::await, failing::isBroken);
    }

    static void phaser() {
        Phaser phaser = new Phaser();
        show(phaser::arrive, () -> phaser.bulkRegister(2), phaser::arrive);
        show(phaser::getArrivedParties, () -> phaser.awaitAdvanceInterruptibly(0, 1, UNIT));
        show(phaser::arriveAndAwaitAdvance, () -> phaser.awaitAdvance(0), phaser::getPhase);
        show(phaser::arriveAndDeregister, phaser::getUnarrivedParties, phaser::arriveAndDeregister);
        show(phaser::isTerminated, phaser::getPhase, phaser::register, phaser::arrive);
        Phaser once = new Phaser(1) {
            @Override
            protected boolean onAdvance(int phase, int parties) {
                return true;
            }
        };
        show(once::arriveAndAwaitAdvance, once::arriveAndAwaitAdvance, once::getUnarrivedParties);
    }
}
