// unknown: WeakReference
import java.lang.ref.WeakReference;

/** The collector may clear the reference. */
public class Collected {
    public static void main(String[] args) {
        assert new WeakReference<>(new Object()).get() != null;
    }
}
