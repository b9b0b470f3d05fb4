// violates: nothing
/** One call reads and resets it. */
import java.util.concurrent.atomic.LongAccumulator;

public class PeakResetFixed {
    public static void main(String[] args) throws InterruptedException {
        LongAccumulator peak = new LongAccumulator(Math::max, 0);
        Thread sensor = new Thread(() -> peak.accumulate(7));
        sensor.start();
        long reported = peak.getThenReset();
        sensor.join();
        assert Math.max(reported, peak.get()) == 7;
    }
}
