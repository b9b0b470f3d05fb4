// unknown: the number of processors
/** It holds only on a small machine. */
public class Processors {
    public static void main(String[] args) {
        assert Runtime.getRuntime().availableProcessors() < 8;
    }
}
