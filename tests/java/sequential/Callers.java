import java.util.List;
import java.util.function.Supplier;

public class Callers {
    static final List<String> AT_START = nearest(2);

    static List<String> nearest(int count) {
        return StackWalker.getInstance().walk(frames -> frames.limit(count)
                .map(frame -> frame.getClassName() + " " + frame.getMethodName()).toList());
    }

    static class Inner {
        synchronized List<String> ask() {
            return ask(4);
        }

        List<String> ask(int count) {
            return nearest(count);
        }

        static Class<?> caller() {
            return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                    .walk(frames -> frames.skip(1).findFirst()).orElseThrow().getDeclaringClass();
        }
    }

    public static void main(String[] args) {
        Supplier<List<String>> reference = new Inner()::ask;
        System.out.println(AT_START + " " + reference.get() + " " + Inner.caller());
    }
}
