import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;

/** Throwing, catching, finally and causes. */
public class Exceptions {
    static class Custom extends Exception {
        private static final long serialVersionUID = 1;

        Custom(String message, Throwable cause) {
            super(message, cause);
        }

        @Override
        public String getMessage() {
            return "custom " + super.getMessage();
        }
    }

    static void raise(int kind) throws Custom, IOException {
        switch (kind) {
            case 0 -> throw new Custom("zero", new IllegalStateException("inner"));
            case 1 -> throw new IOException();
            case 2 -> throw new IllegalArgumentException(new Error("deep"));
            case 3 -> throw new StackOverflowError("made up");
            case 4 -> throw new NumberFormatException("subclass");
            case 5 -> throw null;
            default -> System.out.println("returns");
        }
    }

    static int unwind(int depth) {
        try {
            return depth == 0 ? 1 / depth : unwind(depth - 1);
        } finally {
            System.out.print("unwind" + depth + " ");
        }
    }

    static long keepsValue() {
        long value = 1;
        try {
            return value;
        } finally {
            value++;
        }
    }

    static int changesBeforeThrow(int[] cells) {
        int progress = 0;
        try {
            progress = 1;
            progress += cells[0];
            progress += cells[1];
        } catch (NullPointerException | ArrayIndexOutOfBoundsException thrown) {
            return -progress;
        }
        return progress;
    }

    static void replaces() {
        try {
            throw new IllegalStateException("first");
        } finally {
            Objects.requireNonNull(null, "second");
        }
    }

    public static void main(String[] args) {
        for (int kind = 0; kind < 7; kind++) {
            try {
                try {
                    raise(kind);
                } catch (Custom | IOException thrown) {
                    show("checked", thrown, thrown.getCause(), thrown.getLocalizedMessage());
                    continue;
                } catch (IllegalArgumentException thrown) {
                    throw new RuntimeException("wrapped", thrown);
                } finally {
                    show("finally", kind);
                }
                show("fell through");
            } catch (NullPointerException thrown) {
                show("null");
            } catch (Throwable thrown) {
                show(thrown, thrown.getCause(), thrown instanceof Error);
            }
        }
        explain(() -> unwind(3));
        explain(Exceptions::replaces);
        show(keepsValue(), changesBeforeThrow(null), changesBeforeThrow(new int[] {4}),
                changesBeforeThrow(new int[] {4, 5}));
        Throwable late = new Exception("late");
        show(late.initCause(new Error()).getCause());
        explain(() -> late.initCause(null));
        explain(() -> {
            synchronized (late) {
                throw new UncheckedIOException(new IOException("inside a monitor"));
            }
        });
        show(Thread.holdsLock(late));
        attempt(late::notify);
    }

    static void show(Object... values) {
        for (Object value : values) {
            System.out.print(value + " | ");
        }
        System.out.println();
    }

    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (RuntimeException thrown) {
            System.out.println(thrown.getClass().getName());
        }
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
