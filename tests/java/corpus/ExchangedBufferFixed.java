// violates: nothing
/** The producer writes to the buffer that it got in return. */
import java.util.concurrent.Exchanger;

public class ExchangedBufferFixed {
    public static void main(String[] args) throws InterruptedException {
        Exchanger<int[]> exchanger = new Exchanger<>();
        new Thread(() -> {
            int[] buffer = {1};
            try {
                buffer = exchanger.exchange(buffer);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            buffer[0] = 2;
        }).start();
        assert exchanger.exchange(new int[1])[0] == 1;
    }
}
