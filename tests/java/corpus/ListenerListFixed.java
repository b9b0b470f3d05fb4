// violates: nothing
/** A copy-on-write list is iterated as it was. */
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

public class ListenerListFixed {
    public static void main(String[] args) {
        List<Runnable> listeners = new CopyOnWriteArrayList<>();
        listeners.add(() -> { });
        new Thread(() -> listeners.add(() -> { })).start();
        for (Runnable listener : listeners) {
            listener.run();
        }
    }
}
