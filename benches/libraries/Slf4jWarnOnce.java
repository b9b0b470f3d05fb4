// violates: assertion
// jars: slf4j-api.jar slf4j-log4j12.jar log4j-1.2.jar

import java.io.StringWriter;
import org.apache.log4j.BasicConfigurator;
import org.apache.log4j.PatternLayout;
import org.apache.log4j.WriterAppender;
import org.slf4j.IMarkerFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MarkerFactory;

/** Two threads use a marker's existence to warn only once, and can both warn. */
public class Slf4jWarnOnce {
    static void warnOnce(Logger log, String option) {
        IMarkerFactory markers = MarkerFactory.getIMarkerFactory();
        if (!markers.exists(option)) {
            log.warn(markers.getMarker(option), "{} is deprecated", option);
        }
    }

    public static void main(String[] args) throws Exception {
        StringWriter out = new StringWriter();
        BasicConfigurator.configure(new WriterAppender(new PatternLayout("%m;"), out));
        Logger log = LoggerFactory.getLogger("options");
        Thread other = new Thread(() -> warnOnce(log, "fast"));
        other.start();
        warnOnce(log, "fast");
        other.join();
        assert out.toString().equals("fast is deprecated;");
    }
}
