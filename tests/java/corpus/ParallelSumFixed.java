// violates: nothing
import java.util.stream.IntStream;

/** The stream adds its own parts up. */
public class ParallelSumFixed {
    public static void main(String[] args) {
        assert IntStream.range(1, 3).parallel().sum() == 3;
    }
}
