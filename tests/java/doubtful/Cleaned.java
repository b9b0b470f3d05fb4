// unknown: a Cleaner may run its action
import java.lang.ref.Cleaner;

/** Only a collector would run the action. */
public class Cleaned {
    static volatile boolean isCleaned;

    public static void main(String[] args) {
        Cleaner.create().register(new Object(), () -> isCleaned = true);
        assert !isCleaned;
    }
}
