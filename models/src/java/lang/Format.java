package java.lang;

import basl.model.Machine;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Formattable;
import java.util.IllegalFormatConversionException;
import java.util.MissingFormatArgumentException;
import java.util.UnknownFormatConversionException;

/** One specifier of a format string, in an English locale. */
final class Format {
    private static final int ABSENT = -1;
    private static final int DEFAULT_PRECISION = 6;

    private final String source;
    private final int begin;
    private int end;
    private final int position;
    private final String flags;
    private final int width;
    private final int precision;
    private final char conversion;
    private final boolean isUpperCase;

    /** Reads the specifier that begins with the percent sign at an index. */
    Format(String source, int begin) {
        this.source = source;
        this.begin = begin;
        end = begin + 1;
        int number = takeNumber();
        if (number > 0 && takes("$")) {
            position = number;
        } else {
            position = ABSENT;
            end = begin + 1;
        }
        flags = takeAll("-#+ 0,(<");
        width = takeNumber();
        boolean hasPoint = takes(".");
        precision = hasPoint ? takeNumber() : ABSENT;
        require(end < source.length() && hasPoint == (precision != ABSENT));
        char letter = source.charAt(end++);
        if ("bBhHsScCdoxXeEfgGaAtTn%".indexOf(letter) < 0) {
            require(Character.isLetter(letter));
            throw new UnknownFormatConversionException(String.valueOf(letter));
        }
        conversion = Character.toLowerCase(letter);
        isUpperCase = conversion != letter;
        checkFlags();
    }

    /** The index after the specifier. */
    int end() {
        return end;
    }

    boolean takesArgument() {
        return conversion != 'n' && conversion != '%';
    }

    /** Whether its argument is the next of those that no specifier names. */
    boolean takesNext() {
        return position == ABSENT && !has('<');
    }

    int namedIndex(int previous) {
        return has('<') ? previous : position - 1;
    }

    /** What it stands for, without padding. */
    String text(Object[] arguments, int index) {
        if (!takesArgument()) {
            return conversion == 'n' ? "\n" : "%";
        }
        return render(argument(arguments, index));
    }

    int blanks(String text) {
        return Math.max(0, width - text.length());
    }

    private boolean takes(String choices) {
        boolean isThere = end < source.length() && choices.indexOf(source.charAt(end)) >= 0;
        end += isThere ? 1 : 0;
        return isThere;
    }

    private String takeAll(String choices) {
        int first = end;
        boolean isMore = true;
        while (isMore) {
            isMore = takes(choices);
        }
        return source.substring(first, end);
    }

    private int takeNumber() {
        String digits = takeAll("0123456789");
        require(digits.length() < 10);
        return digits.isEmpty() ? ABSENT : Integer.parseInt(digits);
    }

    private static void require(boolean isKnown) {
        if (!isKnown) {
            Machine.unsupported("a rare or malformed format specifier");
        }
    }

    boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }

    private void checkFlags() {
        String allowed = switch (conversion) {
            case 'd', 'f' -> "<-+ 0,(";
            case 'e' -> "<-+ 0(";
            case 'x', 'o' -> "<-0#";
            case '%' -> "-";
            default -> "<-";
        };
        for (int i = 0; i < flags.length(); i++) {
            require(allowed.indexOf(flags.charAt(i)) >= 0 && flags.indexOf(flags.charAt(i)) == i);
        }
        require("bscdoxefn%".indexOf(conversion) >= 0);
        require(precision == ABSENT || "bsef".indexOf(conversion) >= 0);
        require(width != ABSENT || !has('-') && !has('0'));
        require(!(has('-') && has('0')) && !(has('+') && has(' ')));
        require(conversion != 'n' || end == begin + 2);
    }

    private Object argument(Object[] arguments, int index) {
        if (index < 0 || arguments != null && index >= arguments.length) {
            throw new MissingFormatArgumentException(source.substring(begin, end));
        }
        return arguments == null ? null : arguments[index];
    }

    private String render(Object argument) {
        String text;
        if (conversion == 'b') {
            text = cut(String.valueOf(argument instanceof Boolean ? argument : argument != null));
        } else if (conversion == 's' || argument == null) {
            require(!(argument instanceof Formattable));
            text = cut(String.valueOf(argument));
        } else if (conversion == 'c') {
            text = character(argument);
        } else if (conversion == 'e' || conversion == 'f') {
            text = floating(argument);
        } else {
            text = integral(argument);
        }
        return isUpperCase ? text.toUpperCase() : text;
    }

    private String cut(String text) {
        return precision != ABSENT && precision < text.length()
                ? text.substring(0, precision) : text;
    }

    private RuntimeException mismatch(Object argument) {
        return new IllegalFormatConversionException(conversion, argument.getClass());
    }

    private String character(Object argument) {
        if (argument instanceof Character) {
            return argument.toString();
        }
        if (!(argument instanceof Integer || argument instanceof Short
                || argument instanceof Byte)) {
            throw mismatch(argument);
        }
        int codePoint = ((Number) argument).intValue();
        require(Character.isValidCodePoint(codePoint));
        return Character.toString(codePoint);
    }

    private String integral(Object argument) {
        int bits = argument instanceof Long ? Long.SIZE
                : argument instanceof Integer ? Integer.SIZE
                : argument instanceof Short ? Short.SIZE
                : argument instanceof Byte ? Byte.SIZE : 0;
        if (bits == 0 && !(argument instanceof BigInteger)) {
            throw mismatch(argument);
        }
        if (conversion == 'd') {
            return signed(argument.toString());
        }
        require(bits > 0);
        long value = ((Number) argument).longValue() & -1L >>> (Long.SIZE - bits);
        String prefix = !has('#') ? "" : conversion == 'x' ? "0x" : "0";
        return fill(prefix, Numerals.unsigned(value, conversion == 'x' ? 16 : 8), "");
    }

    private String floating(Object argument) {
        int decimals = precision == ABSENT ? DEFAULT_PRECISION : precision;
        if (argument instanceof BigDecimal exact) {
            require(conversion == 'f');
            BigDecimal rounded = exact.setScale(decimals, RoundingMode.HALF_UP);
            require(rounded.signum() == exact.signum());
            return signed(rounded.toPlainString());
        }
        if (!(argument instanceof Double || argument instanceof Float)) {
            throw mismatch(argument);
        }
        double value = ((Number) argument).doubleValue();
        if (!Double.isFinite(value)) {
            require(!has('0'));
            return Double.isNaN(value) ? "NaN" : signed(value < 0 ? "-Infinity" : "Infinity");
        }
        String sign = Machine.bits(value) < 0 ? "-" : "";
        Decimal decimal = Decimal.of(value);
        if (conversion == 'f') {
            return signed(sign + decimal.roundedAt(-decimals).layOut(0, decimals));
        }
        decimal = decimal.roundedAt(decimal.exponent - decimals);
        int size = Math.abs(decimal.exponent);
        return signed(sign + decimal.layOut(decimal.exponent, decimals)
                + (decimal.exponent < 0 ? "e-" : "e+") + (size < 10 ? "0" : "") + size);
    }

    /** Applies the flags to a number that may begin with a minus sign. */
    private String signed(String number) {
        if (!number.startsWith("-")) {
            return fill(has('+') ? "+" : has(' ') ? " " : "", group(number), "");
        }
        return fill(has('(') ? "(" : "-", group(number.substring(1)), has('(') ? ")" : "");
    }

    private String group(String number) {
        int whole = 0;
        while (has(',') && whole < number.length() && Character.isDigit(number.charAt(whole))) {
            whole++;
        }
        String grouped = number;
        for (int at = whole - 3; at > 0; at -= 3) {
            grouped = grouped.substring(0, at) + ',' + grouped.substring(at);
        }
        return grouped;
    }

    private String fill(String prefix, String number, String suffix) {
        int missing = has('0') ? width - prefix.length() - number.length() - suffix.length() : 0;
        return prefix + "0".repeat(Math.max(0, missing)) + number + suffix;
    }
}
