// violates: deadlock
/** A StringBuffer holds its own lock while it asks another for its length and its text. */
public class CrossedBuffers {
    public static void main(String[] args) {
        StringBuffer left = new StringBuffer("l");
        StringBuffer right = new StringBuffer("r");
        new Thread(() -> left.append(right)).start();
        right.append(left);
    }
}
