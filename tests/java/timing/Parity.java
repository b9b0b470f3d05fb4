// unknown: the clock can show any time
/** A remainder does not follow the clock in one direction. */
public class Parity {
    public static void main(String[] args) throws Exception {
        assert System.nanoTime() % 1000 != 7;
    }
}
