// unknown: parallel streams
import java.util.stream.IntStream;

/** A parallel stream would lose updates. */
public class ParallelSum {
    public static void main(String[] args) {
        int[] sum = {0};
        IntStream.range(0, 4).parallel().forEach(i -> sum[0] += i);
        assert sum[0] == 6;
    }
}
