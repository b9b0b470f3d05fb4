// violates: assertion
/** A peak is read and then reset, and what comes in between is lost. */
import java.util.concurrent.atomic.LongAccumulator;

public class PeakReset {
    public static void main(String[] args) throws InterruptedException {
        LongAccumulator peak = new LongAccumulator(Math::max, 0);
        Thread sensor = new Thread(() -> peak.accumulate(7));
        sensor.start();
        long reported = peak.get();
        peak.reset();
        sensor.join();
        assert Math.max(reported, peak.get()) == 7;
    }
}
