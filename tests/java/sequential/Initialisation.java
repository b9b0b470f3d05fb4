import java.util.function.IntSupplier;

/** When classes are initialised, in which order, and what a failure leaves behind. */
public class Initialisation {
    static int note(String name) {
        System.out.println("initialising " + name);
        return name.length();
    }

    interface Bare {
        int BARE = note("Bare");
    }

    interface WithDefault {
        int WITH_DEFAULT = note("WithDefault");

        default void method() {}
    }

    static class Parent {
        static int inherited = note("Parent");
    }

    static class Child extends Parent implements Bare, WithDefault {
        static final int CONSTANT = 4;
        static final String TEXT = "constant";
        static int own = note("Child");
    }

    static class Ping {
        static int early = 1;
        static int value = Pong.value + 10;
        static int late = 2;
    }

    static class Pong {
        static int value = Ping.early * 100 + Ping.late + Ping.value;
    }

    static class Written {
        static int value = note("Written");
    }

    static class Called {
        static {
            note("Called");
        }

        static void call(int argument) {}
    }

    static class Built {
        static {
            note("Built");
        }

        Built(int argument) {}
    }

    static class Broken {
        static int value = 1 / (note("Broken") - 6);
    }

    static class BrokenChild extends Broken {
        static int other = note("BrokenChild");
    }

    static class Fatal {
        static int value = fail();

        static int fail() {
            throw new InternalError("not wrapped");
        }
    }

    static void touch(IntSupplier access) {
        try {
            show(access.getAsInt());
        } catch (ExceptionInInitializerError thrown) {
            show(thrown, thrown.getCause());
        } catch (Error thrown) {
            show(thrown.getClass().getName());
        }
    }

    public static void main(String[] args) {
        Object array = new Child[1];
        show(Child.CONSTANT, Child.TEXT, Child.class.getName(), array instanceof Child);
        show(Child.inherited);
        show(Child.own);
        show(Child.BARE);
        show(Ping.value, Pong.value);
        Written.value = note("the value");
        Called.call(note("the argument"));
        new Built(note("the other argument"));
        show(Written.value);
        touch(() -> Broken.value);
        touch(() -> Broken.value);
        touch(() -> BrokenChild.other);
        touch(() -> Fatal.value);
        touch(() -> Fatal.value);
    }

    static void show(Object... values) {
        for (Object value : values) {
            System.out.print(value + " | ");
        }
        System.out.println();
    }
}
