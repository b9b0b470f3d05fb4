// violates: assertion
// jars: log4j-api.jar log4j-core.jar

import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.apache.logging.log4j.core.config.Configurator;

/** Two threads save, raise and restore a logger's level, which can leave it raised. */
public class Log4j2RestoreLevel {
    private static final Logger LOG = LogManager.getLogger("shop");

    static void verbosely(String message) {
        Level saved = LOG.getLevel();
        Configurator.setLevel("shop", Level.DEBUG);
        try {
            LOG.debug(message);
        } finally {
            Configurator.setLevel("shop", saved);
        }
    }

    public static void main(String[] args) throws Exception {
        Configurator.setLevel("shop", Level.WARN);
        Thread other = new Thread(() -> verbosely("import"));
        other.start();
        verbosely("export");
        other.join();
        Level level = LOG.getLevel();
        LogManager.shutdown();
        assert level == Level.WARN;
    }
}
