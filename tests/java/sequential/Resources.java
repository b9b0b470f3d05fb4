import java.util.Arrays;

/** Try-with-resources and suppressed exceptions. */
public class Resources {
    static class Resource implements AutoCloseable {
        private final String name;

        Resource(String name) {
            this.name = name;
            System.out.print("open " + name + ", ");
            if (name.equals("unopenable")) {
                throw new IllegalArgumentException(name);
            }
        }

        @Override
        public void close() {
            System.out.print("close " + name + ", ");
            if (name.startsWith("bad")) {
                throw new IllegalStateException(name);
            }
        }
    }

    static String use(String first, String second, boolean fails) {
        try (Resource a = new Resource(first);
                Resource b = second == null ? null : new Resource(second)) {
            if (fails) {
                throw new UnsupportedOperationException("body");
            }
            return a.name + (b == null);
        } catch (RuntimeException thrown) {
            return thrown + Arrays.toString(thrown.getSuppressed());
        } finally {
            System.out.print("finally, ");
        }
    }

    public static void main(String[] args) {
        for (String first : new String[] {"good", "bad1"}) {
            for (String second : new String[] {"fine", "bad2", "unopenable", null}) {
                System.out.println(use(first, second, false));
                System.out.println(use(first, second, true));
            }
        }
        Exception own = new Exception();
        explain(() -> own.addSuppressed(own));
        explain(() -> own.addSuppressed(null));
    }

    static void explain(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (RuntimeException thrown) {
            System.out.println(thrown);
        }
    }
}
