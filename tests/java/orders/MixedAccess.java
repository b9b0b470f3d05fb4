// violated: race
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** A handle does not make the field volatile for others. */
public class MixedAccess {
    static final VarHandle VALUE;
    static int value;

    static {
        try {
            VALUE = MethodHandles.lookup()
                    .findStaticVarHandle(MixedAccess.class, "value", int.class);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            VALUE.setVolatile(1);
        });
        other.start();
        assert value < 2;
    }
}
