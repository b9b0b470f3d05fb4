// violates: assertion race
/** Each thread gives way before it says that it wants to enter. */
import java.util.concurrent.atomic.AtomicIntegerArray;

public class Peterson {
    static final AtomicIntegerArray WANTS = new AtomicIntegerArray(2);
    static volatile int turn;
    static int inside;

    static void enter(int self) {
        int other = 1 - self;
        turn = other;
        WANTS.set(self, 1);
        while (WANTS.get(other) == 1 && turn == other) {
            Thread.onSpinWait();
        }
        inside++;
        assert inside == 1;
        inside--;
        WANTS.set(self, 0);
    }

    public static void main(String[] args) {
        new Thread(() -> enter(0)).start();
        enter(1);
    }
}
