// unknown: a generator without a seed
import java.util.Random;

/** A subclass is told of the seed that the JDK makes up. */
public class OwnSeed extends Random {
    static long given;

    @Override
    public void setSeed(long seed) {
        given = seed;
    }

    public static void main(String[] args) {
        new OwnSeed();
        assert given == 0;
    }
}
