// unknown: the number of processors
/** It holds on the machines that are tried, and not on one with eight processors. */
public class Processors {
    public static void main(String[] args) {
        assert Runtime.getRuntime().availableProcessors() != 8;
    }
}
