// violates: nothing
// jars: log4j-1.2.jar

import java.io.StringWriter;
import org.apache.log4j.LogManager;
import org.apache.log4j.Logger;
import org.apache.log4j.PatternLayout;
import org.apache.log4j.WriterAppender;

/** Two threads log through one appender, and their messages come out whole. */
public class Log4jTwoWriters {
    public static void main(String[] args) throws Exception {
        StringWriter out = new StringWriter();
        Logger log = Logger.getLogger("shop");
        log.addAppender(new WriterAppender(new PatternLayout("%p %m;"), out));
        Thread other = new Thread(() -> log.info("sold"));
        other.start();
        log.warn("low");
        other.join();
        LogManager.shutdown();
        String text = out.toString();
        assert text.equals("INFO sold;WARN low;") || text.equals("WARN low;INFO sold;");
    }
}
