import java.util.Locale;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** The JDK reads a property after the program has set it. */
public class Reconfigured {
    public static void main(String[] args) {
        System.setProperty("shop.size", "3");
        System.out.println(Integer.getInteger("shop.size"));
        Locale.setDefault(Locale.GERMANY);
        System.out.println(String.format("%.1f", 1.5));
        System.setProperty("java.util.logging.SimpleFormatter.format", "%5$s!");
        Logger root = Logger.getLogger("");
        LogRecord record = new LogRecord(Level.INFO, "a");
        System.out.println(root.getHandlers()[0].getFormatter().format(record));
    }
}
