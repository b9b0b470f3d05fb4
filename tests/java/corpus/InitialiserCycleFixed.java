// violates: nothing
/** One thread initialises both classes before the other starts. */
public class InitialiserCycleFixed {
    static class Left {
        static final Object OWN = new Object();
        static final Object OTHER = Right.OWN;

        static void load() {}
    }

    static class Right {
        static final Object OWN = new Object();
        static final Object OTHER = Left.OWN;

        static void load() {}
    }

    public static void main(String[] args) {
        Right.load();
        new Thread(() -> Left.load()).start();
    }
}
