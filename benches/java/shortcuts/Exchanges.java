import java.util.concurrent.Exchanger;

/** ExchangerPatch, on JDK 17 and 21: two threads swap. */
public class Exchanges {
    static final Exchanger<Integer> PLACE = new Exchanger<>();

    static void work(int id) throws Exception {
        assert PLACE.exchange(id) == 1 - id;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 1; i < 2; i++) {
            int id = i;
            new Thread(() -> {
                try {
                    work(id);
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            }).start();
        }
        work(0);
    }
}
