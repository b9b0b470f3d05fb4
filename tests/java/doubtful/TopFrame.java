// unknown: the frames of a stack trace
/** It holds on HotSpot, and would fail on an empty stack. */
public class TopFrame {
    public static void main(String[] args) {
        assert new Exception().getStackTrace()[0].getMethodName().equals("main");
    }
}
