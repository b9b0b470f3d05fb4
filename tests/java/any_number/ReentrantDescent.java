import basl.Verify;

/** Holds: a thread that takes a monitor again at each level of a recursion sees only its depth. */
public class ReentrantDescent {
    private int depth;

    synchronized void descend(int level) {
        assert depth == level;
        depth++;
        if (level < 3 && Verify.choose()) {
            descend(level + 1);
        }
        depth--;
    }

    public static void main(String[] args) {
        ReentrantDescent shared = new ReentrantDescent();
        while (Verify.choose()) {
            new Thread(() -> shared.descend(0)).start();
        }
    }
}
