// unknown: only a spurious violation
import java.util.Random;

/** It holds, but no abstraction of one variable at a time shows that. */
public class RelatedNumbers {
    public static void main(String[] args) {
        int a = new Random().nextInt();
        assert (a ^ 12_345 ^ a) == 12_345;
    }
}
