import java.util.Random;

/** Holds: the moves counted in a static field match the recurrence, as both wrap alike. */
public class TowerMoves {
    static int moves;

    static void move(int discs, int from, int to, int spare) {
        if (discs == 0) {
            return;
        }
        move(discs - 1, from, spare, to);
        assert from != to;
        moves++;
        move(discs - 1, spare, to, from);
    }

    static int needed(int discs) {
        return discs == 0 ? 0 : 2 * needed(discs - 1) + 1;
    }

    public static void main(String[] args) {
        Random random = new Random();
        int discs = random.nextInt();
        if (discs < 0) {
            return;
        }
        moves = 0;
        move(discs, 0, 1, 2);
        assert moves == needed(discs);
    }
}
