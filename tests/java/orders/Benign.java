// holds:
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Vector;

/** The JDK races with itself, and means to. */
public class Benign {
    public static void main(String[] args) throws Exception {
        Vector<Integer> shared = new Vector<>();
        Runnable work = () -> {
            Collections.shuffle(new ArrayList<>(List.of(1, 2)));
            shared.addAll(List.of(1));
        };
        new Thread(work).start();
        work.run();
    }
}
