package java.lang;

import basl.model.Label;
import basl.model.Machine;
import java.io.Serializable;

/** A boxed char. Letters, digits and case are known for Latin-1 only. */
@Label("{value}")
public final class Character implements Serializable, Comparable<Character> {
    public static final char MIN_VALUE = 0;
    public static final char MAX_VALUE = 0xFFFF;
    public static final int SIZE = 16;
    public static final int BYTES = 2;
    public static final int MIN_RADIX = 2;
    public static final int MAX_RADIX = 36;
    public static final char MIN_HIGH_SURROGATE = 0xD800;
    public static final char MAX_HIGH_SURROGATE = 0xDBFF;
    public static final char MIN_LOW_SURROGATE = 0xDC00;
    public static final char MAX_LOW_SURROGATE = 0xDFFF;
    public static final int MIN_SUPPLEMENTARY_CODE_POINT = 0x1_0000;
    public static final int MAX_CODE_POINT = 0x10_FFFF;
    /** The linker answers reads of this. */
    public static final Class<Character> TYPE = null;

    private static final int LAST_LATIN = 0xFF;
    private static final int CASE_DISTANCE = 'a' - 'A';
    private static final int GREEK_MU = 0x3BC;

    private final char value;

    public Character(char value) {
        this.value = value;
    }

    public static Character valueOf(char value) {
        return value <= Byte.MAX_VALUE ? (Character) Machine.intern(value) : new Character(value);
    }

    public char charValue() {
        return value;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Character box && box.value == value;
    }

    @Override
    public int hashCode() {
        return hashCode(value);
    }

    public static int hashCode(char value) {
        return value;
    }

    @Override
    public int compareTo(Character other) {
        return compare(value, other.value);
    }

    public static int compare(char x, char y) {
        return x - y;
    }

    @Override
    public String toString() {
        return toString(value);
    }

    public static String toString(char value) {
        return String.valueOf(value);
    }

    public static String toString(int codePoint) {
        return new String(toChars(codePoint), true);
    }

    private static int latin(int codePoint) {
        if (codePoint > LAST_LATIN) {
            Machine.unsupported("the properties of a character beyond Latin-1");
        }
        return codePoint;
    }

    private static boolean isIn(int codePoint, int first, int last) {
        return codePoint >= first && codePoint <= last;
    }

    /** What is the same for two characters that differ only in case. */
    static int fold(char c) {
        return c == 'µ' ? GREEK_MU : toLowerCase(c);
    }

    public static boolean isDigit(char c) {
        return isDigit((int) c);
    }

    public static boolean isDigit(int c) {
        return isIn(latin(c), '0', '9');
    }

    public static boolean isUpperCase(char c) {
        return isUpperCase((int) c);
    }

    public static boolean isUpperCase(int c) {
        return isIn(latin(c), 'A', 'Z') || isIn(c, 'À', 'Þ') && c != '×';
    }

    public static boolean isLowerCase(char c) {
        return isLowerCase((int) c);
    }

    public static boolean isLowerCase(int c) {
        return toUpperCase(c) != c || c == 'ß' || c == 'ª' || c == 'º';
    }

    public static boolean isLetter(char c) {
        return isLetter((int) c);
    }

    public static boolean isLetter(int c) {
        return isUpperCase(c) || isLowerCase(c);
    }

    public static boolean isAlphabetic(int c) {
        return isLetter(c);
    }

    public static boolean isLetterOrDigit(char c) {
        return isLetterOrDigit((int) c);
    }

    public static boolean isLetterOrDigit(int c) {
        return isLetter(c) || isDigit(c);
    }

    public static boolean isISOControl(char c) {
        return isISOControl((int) c);
    }

    public static boolean isISOControl(int c) {
        return isIn(c, 0, 0x1F) || isIn(c, 0x7F, 0x9F);
    }

    public static boolean isSpaceChar(char c) {
        return isSpaceChar((int) c);
    }

    public static boolean isSpaceChar(int c) {
        return c == ' ' || c == 0xA0 || c == 0x1680 || isIn(c, 0x2000, 0x200A)
                || isIn(c, 0x2028, 0x2029) || c == 0x202F || c == 0x205F || c == 0x3000;
    }

    public static boolean isWhitespace(char c) {
        return isWhitespace((int) c);
    }

    public static boolean isWhitespace(int c) {
        boolean isNoBreak = c == 0xA0 || c == 0x2007 || c == 0x202F;
        return isIn(c, '\t', '\r') || isIn(c, 0x1C, 0x1F) || isSpaceChar(c) && !isNoBreak;
    }

    public static boolean isJavaIdentifierStart(char c) {
        return isJavaIdentifierStart((int) c);
    }

    public static boolean isJavaIdentifierStart(int c) {
        return isLetter(c) || c == '$' || c == '_' || isIn(c, '¢', '¥');
    }

    public static boolean isJavaIdentifierPart(char c) {
        return isJavaIdentifierPart((int) c);
    }

    public static boolean isJavaIdentifierPart(int c) {
        boolean isIgnorable = isISOControl(c) && !isWhitespace(c) || c == 0xAD;
        return isJavaIdentifierStart(c) || isDigit(c) || isIgnorable;
    }

    public static char toLowerCase(char c) {
        return (char) toLowerCase((int) c);
    }

    public static int toLowerCase(int c) {
        return isUpperCase(c) ? c + CASE_DISTANCE : c;
    }

    public static char toUpperCase(char c) {
        return (char) toUpperCase((int) c);
    }

    public static int toUpperCase(int c) {
        if (isIn(latin(c), 'a', 'z') || isIn(c, 'à', 'þ') && c != '÷') {
            return c - CASE_DISTANCE;
        }
        return c == 'µ' ? GREEK_MU - CASE_DISTANCE : c == 'ÿ' ? 'Ÿ' : c;
    }

    public static int digit(char c, int radix) {
        return digit((int) c, radix);
    }

    public static int digit(int c, int radix) {
        int lower = latin(c) | CASE_DISTANCE;
        int digit = isDigit(c) ? c - '0' : isIn(lower, 'a', 'z') ? lower - 'a' + 10 : -1;
        return isIn(radix, MIN_RADIX, MAX_RADIX) && digit < radix ? digit : -1;
    }

    public static char forDigit(int digit, int radix) {
        boolean isValid = isIn(radix, MIN_RADIX, MAX_RADIX) && isIn(digit, 0, radix - 1);
        return isValid ? Numerals.symbol(digit) : MIN_VALUE;
    }

    public static int getNumericValue(char c) {
        return getNumericValue((int) c);
    }

    public static int getNumericValue(int c) {
        int superscript = "¹²³".indexOf(c);
        if (superscript >= 0) {
            return superscript + 1;
        }
        return isIn(c, '¼', '¾') ? -2 : digit(c, MAX_RADIX);
    }

    public static boolean isHighSurrogate(char c) {
        return isIn(c, MIN_HIGH_SURROGATE, MAX_HIGH_SURROGATE);
    }

    public static boolean isLowSurrogate(char c) {
        return isIn(c, MIN_LOW_SURROGATE, MAX_LOW_SURROGATE);
    }

    public static boolean isSurrogate(char c) {
        return isHighSurrogate(c) || isLowSurrogate(c);
    }

    public static boolean isSurrogatePair(char high, char low) {
        return isHighSurrogate(high) && isLowSurrogate(low);
    }

    public static boolean isValidCodePoint(int c) {
        return isIn(c, 0, MAX_CODE_POINT);
    }

    public static boolean isBmpCodePoint(int c) {
        return isIn(c, 0, MAX_VALUE);
    }

    public static boolean isSupplementaryCodePoint(int c) {
        return isIn(c, MIN_SUPPLEMENTARY_CODE_POINT, MAX_CODE_POINT);
    }

    public static int charCount(int c) {
        return c > MAX_VALUE ? 2 : 1;
    }

    public static int toCodePoint(char high, char low) {
        int offset = ((high - MIN_HIGH_SURROGATE) << 10) + low - MIN_LOW_SURROGATE;
        return MIN_SUPPLEMENTARY_CODE_POINT + offset;
    }

    public static char highSurrogate(int c) {
        return (char) (MIN_HIGH_SURROGATE + ((c - MIN_SUPPLEMENTARY_CODE_POINT) >> 10));
    }

    public static char lowSurrogate(int c) {
        return (char) (MIN_LOW_SURROGATE + (c & 0x3FF));
    }

    public static char[] toChars(int c) {
        if (!isValidCodePoint(c)) {
            throw new IllegalArgumentException(
                    "Not a valid Unicode code point: 0x" + Integer.toHexString(c).toUpperCase());
        }
        return c > MAX_VALUE
                ? new char[] {highSurrogate(c), lowSurrogate(c)} : new char[] {(char) c};
    }

    public static int codePointAt(CharSequence text, int index) {
        char c = text.charAt(index);
        boolean isPair = index + 1 < text.length() && isSurrogatePair(c, text.charAt(index + 1));
        return isPair ? toCodePoint(c, text.charAt(index + 1)) : c;
    }

    public static int codePointBefore(CharSequence text, int index) {
        char c = text.charAt(index - 1);
        boolean isPair = index > 1 && isSurrogatePair(text.charAt(index - 2), c);
        return isPair ? toCodePoint(text.charAt(index - 2), c) : c;
    }

    public static int codePointCount(CharSequence text, int begin, int end) {
        String part = AbstractStringBuilder.part(text, begin, end);
        int count = 0;
        for (int i = 0; i < part.length(); i += charCount(part.codePointAt(i))) {
            count++;
        }
        return count;
    }
}
