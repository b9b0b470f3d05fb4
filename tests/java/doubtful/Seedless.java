// unknown: a generator without a seed
import java.util.SplittableRandom;

/** The one value that is tried stands for no other. */
public class Seedless {
    public static void main(String[] args) {
        assert new SplittableRandom().nextInt() != 0;
    }
}
