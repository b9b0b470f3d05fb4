// unknown: the last digit of a function
/** Java lets a machine round a sine either way. */
public class LastDigit {
    public static void main(String[] args) {
        assert Math.sin(1 + args.length) == 0.8414709848078965;
    }
}
