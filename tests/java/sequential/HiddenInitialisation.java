/** Classes are initialised by lambdas too, and only when they are needed. */
public class HiddenInitialisation {
    interface Task {
        int MARK = say("Task");

        default void describe() {}

        void run();
    }

    static class Whole {
        static int[] table = new int[2];
    }

    static class OutOfBounds {
        static int[] table;

        static {
            int[] own = new int[2];
            own[2] = 1;
            table = own;
        }
    }

    static int say(String text) {
        System.out.println(text);
        return 1;
    }

    public static void main(String[] args) {
        say("before");
        Task task = () -> say("run");
        task.run();
        say("length " + Whole.table.length);
        try {
            say("length " + OutOfBounds.table.length);
        } catch (ExceptionInInitializerError e) {
            say(e.getCause().getMessage());
        }
    }
}
