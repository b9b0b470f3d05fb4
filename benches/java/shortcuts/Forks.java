import java.util.stream.IntStream;

/** ForkJoinPatch: a parallel stream, in the common pool at each of its sizes. */
public class Forks {
    public static void main(String[] args) {
        assert IntStream.range(0, 3).parallel().sum() == 3;
    }
}
