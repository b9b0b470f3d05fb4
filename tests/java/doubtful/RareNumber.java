// unknown: only some were tried
import java.util.Random;

/** One value in a million fails. */
public class RareNumber {
    public static void main(String[] args) {
        assert new Random().nextInt(1_000_000) != 123_456;
    }
}
