// violates: exception
// jars: commons-lang3.jar

import org.apache.commons.lang3.time.StopWatch;

/** Two threads start a shared stop watch unless it is running, so it can be started twice. */
public class LangStopWatchStart {
    static void beginWork(StopWatch watch) {
        if (!watch.isStarted()) {
            watch.start();
        }
    }

    public static void main(String[] args) throws Exception {
        StopWatch watch = new StopWatch();
        Thread other = new Thread(() -> beginWork(watch));
        other.start();
        beginWork(watch);
        other.join();
        assert watch.isStarted();
    }
}
