// violates: nothing
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;

/** The methods are sorted before the first is taken. */
public class FirstMethodFixed {
    interface Steps {
        void begin();

        void run();
    }

    public static void main(String[] args) {
        Method[] all = Steps.class.getDeclaredMethods();
        Arrays.sort(all, Comparator.comparing(Method::getName));
        assert all[0].getName().equals("begin");
    }
}
