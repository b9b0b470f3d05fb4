// violates: nothing
/** Each thread says that it wants to enter, and then gives way. */
import java.util.concurrent.atomic.AtomicIntegerArray;

public class PetersonFixed {
    static final AtomicIntegerArray WANTS = new AtomicIntegerArray(2);
    static volatile int turn;
    static int inside;

    static void enter(int self) {
        int other = 1 - self;
        WANTS.set(self, 1);
        turn = other;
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
