// violates: assertion race
/** Two threads add to one ArrayList, and write the same slot. */
import java.util.ArrayList;
import java.util.List;

public class PlainArrayList {
    public static void main(String[] args) throws InterruptedException {
        List<Integer> list = new ArrayList<>(4);
        Thread other = new Thread(() -> list.add(1));
        other.start();
        list.add(2);
        other.join();
        assert list.size() == 2;
    }
}
