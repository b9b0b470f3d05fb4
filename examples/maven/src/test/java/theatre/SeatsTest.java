package theatre;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SeatsTest {
    private final Seats seats = new Seats();
    private final ExecutorService office = Executors.newSingleThreadExecutor();

    @AfterEach
    void close() {
        office.shutdown();
    }

    @Test
    void differentSeatsAreBothTaken() throws Exception {
        Future<Boolean> ada = office.submit(() -> seats.reserve(1, "Ada"));
        seats.reserve(2, "Bob");
        ada.get();
        assertEquals(2, seats.taken());
    }

    @Test
    void oneSeatIsSoldOnce() throws Exception {
        Future<Boolean> ada = office.submit(() -> seats.reserve(1, "Ada"));
        // On a real machine, this is all the head start that Ada needs.
        Thread.sleep(200);
        boolean bob = seats.reserve(1, "Bob");
        assertNotEquals(ada.get(), bob, "both have the seat");
    }
}
