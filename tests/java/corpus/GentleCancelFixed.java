// violates: nothing
/** The cancellation interrupts. */
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;

public class GentleCancelFixed {
    public static void main(String[] args) {
        FutureTask<Integer> task = new FutureTask<>(new SynchronousQueue<Integer>()::take);
        new Thread(task).start();
        task.cancel(true);
        assert task.isCancelled();
    }
}
