// violates: nothing
/** Each takes a copy of the other first. */
public class CrossedBuffersFixed {
    public static void main(String[] args) {
        StringBuffer left = new StringBuffer("l");
        StringBuffer right = new StringBuffer("r");
        new Thread(() -> left.append(right.toString())).start();
        right.append(left.toString());
    }
}
