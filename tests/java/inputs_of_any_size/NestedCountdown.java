import java.util.Random;

/** Holds: nested loops take away, in batches of any size, exactly what the first loop added. */
public class NestedCountdown {
    public static void main(String[] args) {
        Random random = new Random();
        int n = random.nextInt();
        if (n < 0) {
            return;
        }
        int stock = 0;
        for (int i = 0; i < n; i++) {
            stock += 2;
        }
        int remaining = n;
        while (remaining > 0) {
            int batch = random.nextInt();
            if (batch < 1 || batch > remaining) {
                batch = 1;
            }
            for (int j = 0; j < batch; j++) {
                stock -= 2;
            }
            remaining -= batch;
        }
        assert stock == 0 && remaining == 0;
    }
}
