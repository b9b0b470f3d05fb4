// violates: assertion race
/** The producer goes on writing to the buffer that it has handed over. */
import java.util.concurrent.Exchanger;

public class ExchangedBuffer {
    public static void main(String[] args) throws InterruptedException {
        Exchanger<int[]> exchanger = new Exchanger<>();
        new Thread(() -> {
            int[] buffer = {1};
            try {
                exchanger.exchange(buffer);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            buffer[0] = 2;
        }).start();
        assert exchanger.exchange(new int[1])[0] == 1;
    }
}
