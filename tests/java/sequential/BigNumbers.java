import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** BigInteger and BigDecimal. */
public class BigNumbers {
    public static void main(String[] args) {
        BigInteger factorial = BigInteger.ONE;
        for (int i = 2; i <= 25; i++) {
            factorial = factorial.multiply(BigInteger.valueOf(i));
        }
        BigInteger other = new BigInteger("-123456789012345678901");
        show(factorial, factorial.add(other), factorial.divide(other), factorial.gcd(other),
                other.mod(BigInteger.TEN), other.pow(2), other.shiftRight(10), other.bitLength(),
                other.toString(16), other.longValue(), other.compareTo(factorial));
        BigDecimal price = new BigDecimal("19.99");
        show(price.multiply(BigDecimal.valueOf(3)), price.subtract(BigDecimal.TEN),
                price.divide(new BigDecimal(7), 4, RoundingMode.HALF_EVEN), price.doubleValue(),
                price.setScale(1, RoundingMode.DOWN), BigDecimal.valueOf(0.1),
                new BigDecimal("1.50").stripTrailingZeros(), String.format("%.1f", price));
        explain(() -> BigDecimal.ONE.divide(new BigDecimal(3)));
    }

    static void show(Object... values) {
        for (Object value : values) {
            System.out.print(value + " | ");
        }
        System.out.println();
    }

    static void explain(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (RuntimeException thrown) {
            System.out.println(thrown);
        }
    }
}
