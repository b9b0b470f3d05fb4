/** A hundred threads move a point, and one more may see it half moved. */
public class Crowd {
    static volatile int x;
    static volatile int y;

    public static void main(String[] args) {
        for (int id = 1; id <= 100; id++) {
            int step = id;
            new Thread(() -> {
                x = step;
                y = step;
            }).start();
        }
        new Thread(() -> {
            assert x == 0 || y > 0 : "half moved";
        }).start();
    }
}
