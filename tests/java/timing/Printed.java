// holds:
/** A time that is only printed takes nothing for granted. */
public class Printed {
    public static void main(String[] args) throws Exception {
        long begin = System.nanoTime();
        Thread.sleep(10);
        System.out.println((System.nanoTime() - begin) % 1000);
    }
}
