// violates: assertion
/** Each call on a copy-on-write list is atomic, but a test and an add together are not. */
import java.util.Collection;
import java.util.concurrent.CopyOnWriteArrayList;

public class AddIfAbsent {
    public static void main(String[] args) throws InterruptedException {
        Collection<String> names = new CopyOnWriteArrayList<>();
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
