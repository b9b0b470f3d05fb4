// unknown: the state of another thread
/** A thread that is alive has several states. */
public class OtherState {
    public static void main(String[] args) {
        Thread other = new Thread(() -> { });
        other.start();
        assert other.getState() != Thread.State.BLOCKED;
    }
}
