// violates: assertion race
import java.util.stream.IntStream;

/** A parallel stream loses updates. */
public class ParallelSum {
    public static void main(String[] args) {
        int[] sum = {0};
        IntStream.range(1, 3).parallel().forEach(i -> sum[0] += i);
        assert sum[0] == 3;
    }
}
