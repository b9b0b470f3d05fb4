// violates: nothing
// jars: log4j-api.jar log4j-core.jar

import java.io.StringWriter;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.apache.logging.log4j.ThreadContext;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.layout.PatternLayout;

/** Two threads log with their own thread context, and each message carries the right user. */
public class Log4j2ThreadContext {
    private static final Logger LOG = LogManager.getLogger("shop");

    static void serve(String user, String item) {
        ThreadContext.put("user", user);
        try {
            LOG.info("bought {}", item);
        } finally {
            ThreadContext.clearMap();
        }
    }

    public static void main(String[] args) throws Exception {
        StringWriter out = new StringWriter();
        PatternLayout layout = PatternLayout.newBuilder().withPattern("%X{user} %m;").build();
        Appender appender = WriterAppender.createAppender(layout, null, out, "memory", false, true);
        appender.start();
        Configurator.setLevel("shop", Level.INFO);
        LoggerContext.getContext(false).getLogger("shop").addAppender(appender);
        Thread other = new Thread(() -> serve("ann", "tea"));
        other.start();
        serve("bob", "jam");
        other.join();
        LogManager.shutdown();
        assert out.toString().contains("ann bought tea;");
        assert out.toString().contains("bob bought jam;");
    }
}
