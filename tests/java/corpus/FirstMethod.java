// violates: assertion
import java.lang.reflect.Method;

/** The first method that reflection gives need not be the first in the source. */
public class FirstMethod {
    interface Steps {
        void begin();

        void run();
    }

    public static void main(String[] args) {
        Method[] all = Steps.class.getDeclaredMethods();
        assert all[0].getName().equals("begin");
    }
}
