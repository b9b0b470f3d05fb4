// unknown: the frames of a stack trace
public class WholeStack {
    public static void main(String[] args) {
        assert StackWalker.getInstance().walk(frames -> frames.toList()).size() == 1;
    }
}
