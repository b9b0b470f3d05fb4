// violates: deadlock
/** Two classes need each other to initialise, and two threads begin at different ends. */
public class InitialiserCycle {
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
        new Thread(() -> Left.load()).start();
        Right.load();
    }
}
