import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** The JDK's logging, as its own file configures it. */
public class Logging {
    public static void main(String[] args) {
        Logger logger = Logger.getLogger("shop");
        logger.addHandler(new Handler() {
            @Override
            public void publish(LogRecord record) {
                System.out.println(record.getLevel() + " " + record.getMessage());
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        });
        logger.fine("hidden");
        logger.info("shown");
        System.getLogger("shop.till").log(System.Logger.Level.WARNING, "passed on");
        System.out.println(logger.getParent().getHandlers()[0].getClass());
    }
}
