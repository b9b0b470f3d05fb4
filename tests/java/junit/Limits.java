import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeout;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The time limits of JUnit 5. The verdict of each test must be JUnit's own. */
class Limits {
    private volatile boolean done;

    private void spin() {
        while (!done) {
            Thread.onSpinWait();
        }
    }

    private static void waitForSleeper(long millis) throws InterruptedException {
        Thread sleeper = new Thread(() -> {
            try {
                Thread.sleep(millis);
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        });
        sleeper.setDaemon(true);
        sleeper.start();
        sleeper.join();
    }

    @Test
    @Timeout(4)
    void waitsBriefly() throws InterruptedException {
        waitForSleeper(10);
        Thread.sleep(10);
    }

    @Test
    @Timeout(value = 100, unit = TimeUnit.MILLISECONDS)
    void waitsTooLong() throws InterruptedException {
        waitForSleeper(60_000);
    }

    @Test
    @Timeout(value = 100, unit = TimeUnit.MILLISECONDS)
    void sleepsTooOften() throws InterruptedException {
        for (int round = 0; round < 3; round++) {
            Thread.sleep(40);
        }
    }

    @Test
    @Timeout(value = 100, unit = TimeUnit.MILLISECONDS)
    void waitsForEver() throws InterruptedException {
        new CountDownLatch(1).await();
    }

    @Test
    @Timeout(value = 100, unit = TimeUnit.MILLISECONDS)
    void sleepsWhileAnotherSpins() throws InterruptedException {
        new Thread(this::spin).start();
        try {
            Thread.sleep(3000);
        } finally {
            done = true;
        }
    }

    @Test
    @Timeout(4)
    void napsWhileAnotherSpins() throws InterruptedException {
        new Thread(this::spin).start();
        Thread.sleep(10);
        done = true;
    }

    @Test
    void measures() {
        assertEquals(1, assertTimeout(Duration.ofSeconds(4), () -> 1));
        assertTimeout(Duration.ofSeconds(4), () -> waitForSleeper(10), "quick");
    }

    @Test
    void measuresTooMuch() {
        assertTimeout(Duration.ofMillis(10), () -> Thread.sleep(50));
    }

    @Test
    void preempts() {
        assertEquals(1, assertTimeoutPreemptively(Duration.ofSeconds(4), () -> 1));
    }

    @Test
    void preemptsAWait() {
        assertTimeoutPreemptively(Duration.ofMillis(50), () -> new CountDownLatch(1).await());
    }

    @Test
    void expectsToBeLate() {
        CountDownLatch never = new CountDownLatch(1);
        assertThrows(AssertionError.class,
                () -> assertTimeoutPreemptively(Duration.ofMillis(50), () -> never.await()));
    }
}
