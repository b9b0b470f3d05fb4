// violates: exception race
/** A list is iterated while another thread adds to it. */
import java.util.ArrayList;
import java.util.List;

public class ListenerList {
    public static void main(String[] args) {
        List<Runnable> listeners = new ArrayList<>();
        listeners.add(() -> { });
        new Thread(() -> listeners.add(() -> { })).start();
        for (Runnable listener : listeners) {
            listener.run();
        }
    }
}
