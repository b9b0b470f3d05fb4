// violates: nothing
/** A copy-on-write set tests and adds at once. */
import java.util.Collection;
import java.util.concurrent.CopyOnWriteArraySet;

public class AddIfAbsentFixed {
    public static void main(String[] args) throws InterruptedException {
        Collection<String> names = new CopyOnWriteArraySet<>();
        Runnable register = () -> {
            if (!names.contains("ada")) {
                names.add("ada");
            }
        };
        Thread other = new Thread(register);
        other.start();
        register.run();
        other.join();
        assert names.size() == 1;
    }
}
