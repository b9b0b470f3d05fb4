// violated: Renamed.data is written
/** Nor does its name. */
public class Renamed {
    static int data;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            data = 1;
            Thread.currentThread().setName("done");
        });
        other.start();
        if (other.getName().equals("done")) {
            data++;
        }
    }
}
