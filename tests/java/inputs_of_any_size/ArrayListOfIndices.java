import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Holds: an ArrayList to which 0 to n - 1 were added has size n and each number at its index. */
public class ArrayListOfIndices {
    public static void main(String[] args) {
        Random random = new Random();
        int n = random.nextInt();
        if (n < 1 || n > 1000000000) {
            return;
        }
        List<Integer> list = new ArrayList<>();
        for (int i = 0; i < n; i++) {
            list.add(i);
        }
        assert list.size() == n;
        int probe = random.nextInt(n);
        assert list.get(probe) == probe;
    }
}
