import java.util.Random;

/** Holds: a cursor that moves by multiples of four under a mask stays aligned and in range. */
public class MaskedCursor {
    public static void main(String[] args) {
        Random random = new Random();
        int cursor = 0;
        while (random.nextBoolean()) {
            int step = random.nextInt();
            if (random.nextBoolean()) {
                cursor = (cursor + (step << 2)) & 0xFFF;
            } else {
                cursor ^= step & 0xF0;
            }
        }
        assert cursor >= 0 && cursor < 4096 && (cursor & 3) == 0;
    }
}
