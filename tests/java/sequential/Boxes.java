/** The boxed types, their caches and their static methods. */
public class Boxes {
    static boolean isSame(Object left, Object right) {
        return left == right;
    }

    public static void main(String[] args) {
        show(isSame(127, 127), isSame(128, 128), isSame(-128L, -128L), isSame(-129L, -129L),
                isSame('a', 'a'), isSame('\u00e9', '\u00e9'), isSame(true, Boolean.TRUE),
                isSame(1, 1L), isSame((byte) -5, (byte) -5), isSame((short) 200, (short) 200),
                isSame(1.0, 1.0), isSame(false, Boolean.FALSE));
        Number[] numbers = {(byte) -3, (short) 300, 70_000, 1L << 33, -2.5f, 1e10};
        for (Number number : numbers) {
            show(number, number.byteValue(), number.shortValue(), number.intValue(),
                    number.longValue(), number.floatValue(), number.doubleValue(),
                    number.hashCode(), number.equals(70_000));
        }
        for (int i : new int[] {0, 1, -1, 0x1234_5670, Integer.MIN_VALUE}) {
            long l = i * 3L;
            show(Integer.toHexString(i), Integer.toBinaryString(i), Integer.toOctalString(i),
                    Integer.toString(i, 36), Integer.toUnsignedString(i), Integer.bitCount(i),
                    Integer.highestOneBit(i), Integer.lowestOneBit(i), Integer.reverse(i),
                    Integer.reverseBytes(i), Integer.numberOfLeadingZeros(i), Integer.signum(i),
                    Integer.numberOfTrailingZeros(i), Integer.rotateLeft(i, 5),
                    Integer.divideUnsigned(i, 7), Integer.compareUnsigned(i, 1));
            show(Long.toHexString(l), Long.toUnsignedString(l), Long.bitCount(l), Long.reverse(l),
                    Long.numberOfTrailingZeros(l), Long.rotateRight(l, 9), Long.hashCode(l),
                    Long.remainderUnsigned(l, 10), Long.compare(l, 3));
        }
        String[] texts = {
            "0", "-12", "+7", "2147483647", "2147483648", "-2147483648", "-", "", "1x",
        };
        for (String text : texts) {
            explain(() -> show(Integer.parseInt(text), Long.valueOf(text)));
            explain(() -> show(Byte.parseByte(text), Short.valueOf(text)));
        }
        show(Integer.parseInt("-fF", 16), Long.parseLong("-9223372036854775808"),
                Boolean.parseBoolean("TRUE"), Boolean.valueOf("yes"), Boolean.hashCode(true),
                Boolean.compare(false, true), Byte.toUnsignedInt((byte) -1), Integer.TYPE);
        for (char c : "aZ5 _\t\u00e9\u00df\u00ff\u00d7".toCharArray()) {
            show((int) c, Character.isLetter(c), Character.isDigit(c), Character.isUpperCase(c),
                    Character.isLowerCase(c), Character.isWhitespace(c), Character.digit(c, 16),
                    (int) Character.toUpperCase(c), (int) Character.toLowerCase(c),
                    Character.getNumericValue(c), Character.isJavaIdentifierStart(c));
        }
        Integer none = null;
        attempt(() -> show(none + 1));
    }

    static void show(Object... values) {
        for (Object value : values) {
            System.out.print(value + " | ");
        }
        System.out.println();
    }

    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (RuntimeException thrown) {
            System.out.println(thrown.getClass().getName());
        }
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
