// violates: race
// jars: slf4j-api.jar slf4j-simple.jar

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Each of two threads gets a first logger, but SLF4J clears its substitutes without their lock. */
public class Slf4jFirstLogger {
    static void announce(String name) {
        Logger log = LoggerFactory.getLogger(name);
        log.info("{} started", name);
        assert log.getName().equals(name);
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> announce("worker"));
        other.start();
        announce("server");
        other.join();
        assert LoggerFactory.getLogger("worker") == LoggerFactory.getLogger("worker");
    }
}
