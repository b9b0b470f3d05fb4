// violates: nothing
/** The list is wrapped in a monitor. */
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

public class PlainArrayListFixed {
    public static void main(String[] args) throws InterruptedException {
        List<Integer> list = Collections.synchronizedList(new ArrayList<>(4));
        Thread other = new Thread(() -> list.add(1));
        other.start();
        list.add(2);
        other.join();
        assert list.size() == 2;
    }
}
