/** Goes on for ever: the counter steps over its limit. */
public final class Alone {
    private Alone() {}

    public static void main(String[] args) throws Exception {
        for (byte even = 0; even != 7; even += 2) {
            Thread.onSpinWait();
        }
    }
}
