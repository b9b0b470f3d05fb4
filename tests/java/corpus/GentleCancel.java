// violates: deadlock
/** Cancelling without an interrupt leaves a running task blocked. */
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;

public class GentleCancel {
    public static void main(String[] args) {
        FutureTask<Integer> task = new FutureTask<>(new SynchronousQueue<Integer>()::take);
        new Thread(task).start();
        task.cancel(false);
        assert task.isCancelled();
    }
}
