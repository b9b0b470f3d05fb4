package java.lang;

import basl.model.Ascii;
import basl.model.Getter;
import basl.model.Label;
import basl.model.Patch;
import basl.model.Pure;
import java.io.Serializable;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** A string. Its characters never change, so strings may share them. */
@Label("{value}")
public final class String implements Serializable, Comparable<String>, CharSequence {
    /** Read through the patch below. */
    public static final Comparator<String> CASE_INSENSITIVE_ORDER = null;

    final char[] value;

    @Patch("java.lang.String")
    static final class ConstantsPatch {
        private ConstantsPatch() {}

        @Getter("CASE_INSENSITIVE_ORDER")
        static Comparator<String> caseInsensitiveOrder() {
            return CaseInsensitiveOrder.INSTANCE;
        }
    }

    private static final class CaseInsensitiveOrder implements Comparator<String> {
        static final Comparator<String> INSTANCE = new CaseInsensitiveOrder();

        @Override
        public int compare(String left, String right) {
            return left.compareToIgnoreCase(right);
        }
    }

    public String() {
        value = "".value;
    }

    public String(String original) {
        value = original.value;
    }

    public String(char[] characters) {
        value = Chars.slice(characters, 0, characters.length);
    }

    public String(char[] characters, int offset, int count) {
        checkRange(offset, offset + count, characters.length);
        value = Chars.slice(characters, offset, offset + count);
    }

    public String(int[] codePoints, int offset, int count) {
        checkRange(offset, offset + count, codePoints.length);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) {
            text.appendCodePoint(codePoints[offset + i]);
        }
        value = text.toString().value;
    }

    public String(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public String(byte[] bytes, int offset, int count) {
        checkRange(offset, offset + count, bytes.length);
        value = new char[count];
        for (int i = 0; i < count; i++) {
            value[i] = (char) Ascii.code(bytes[offset + i]);
        }
    }

    public String(byte[] bytes, Charset charset) {
        this(bytes, 0, bytes.length, charset);
    }

    public String(byte[] bytes, int offset, int count, Charset charset) {
        this(bytes, offset, count);
        Objects.requireNonNull(charset);
    }

    public String(byte[] bytes, String charset) throws UnsupportedEncodingException {
        this(bytes, Charset.forName(charset));
    }

    public String(StringBuilder text) {
        value = text.toString().value;
    }

    public String(StringBuffer text) {
        value = text.toString().value;
    }

    /** Keeps the array, which nobody may change afterwards. */
    String(char[] characters, boolean isOwned) {
        value = characters;
    }

    static void checkIndex(int index, int length) {
        if (index < 0 || index >= length) {
            throw new StringIndexOutOfBoundsException(Jdk.hasUniformIndexMessages()
                    ? "Index " + index + " out of bounds for length " + length
                    : "String index out of range: " + index);
        }
    }

    static void checkRange(int begin, int end, int length) {
        if (begin < 0 || begin > end || end > length) {
            throw new StringIndexOutOfBoundsException(Jdk.hasUniformIndexMessages()
                    ? "Range [" + begin + ", " + end + ") out of bounds for length " + length
                    : "begin " + begin + ", end " + end + ", length " + length);
        }
    }

    @Override
    public int length() {
        return value.length;
    }

    @Override
    public boolean isEmpty() {
        return value.length == 0;
    }

    @Override
    public char charAt(int index) {
        checkIndex(index, value.length);
        return value[index];
    }

    public int codePointAt(int index) {
        return Character.codePointAt(this, index);
    }

    public int codePointBefore(int index) {
        return Character.codePointBefore(this, index);
    }

    public int codePointCount(int begin, int end) {
        return Character.codePointCount(this, begin, end);
    }

    public void getChars(int begin, int end, char[] target, int at) {
        checkRange(begin, end, value.length);
        checkRange(at, at + end - begin, target.length);
        Chars.copy(value, begin, target, at, end - begin);
    }

    public char[] toCharArray() {
        return Chars.slice(value, 0, value.length);
    }

    public byte[] getBytes() {
        byte[] bytes = new byte[value.length];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = Ascii.code(value[i]);
        }
        return bytes;
    }

    public byte[] getBytes(Charset charset) {
        Objects.requireNonNull(charset);
        return getBytes();
    }

    public byte[] getBytes(String charset) throws UnsupportedEncodingException {
        return getBytes(Charset.forName(charset));
    }

    @Override
    public boolean equals(Object other) {
        return this == other || other instanceof String text
                && text.value.length == value.length && startsWith(text, 0);
    }

    public boolean contentEquals(CharSequence other) {
        return equals(other.toString());
    }

    public boolean contentEquals(StringBuffer other) {
        return equals(other.toString());
    }

    public boolean equalsIgnoreCase(String other) {
        return other != null && other.length() == length()
                && regionMatches(true, 0, other, 0, length());
    }

    @Override
    public int hashCode() {
        IdentityTexts.noteHashed(this);
        int hash = 0;
        for (char c : value) {
            hash = 31 * hash + c;
        }
        return hash;
    }

    @Override
    public int compareTo(String other) {
        for (int i = 0; i < value.length && i < other.value.length; i++) {
            if (value[i] != other.value[i]) {
                IdentityTexts.noteCompared(this, other, i);
                return value[i] - other.value[i];
            }
        }
        return value.length - other.value.length;
    }

    public int compareToIgnoreCase(String other) {
        for (int i = 0; i < value.length && i < other.value.length; i++) {
            if (value[i] != other.value[i]) {
                int difference = Character.fold(value[i]) - Character.fold(other.value[i]);
                if (difference != 0) {
                    IdentityTexts.noteCompared(this, other, i);
                    return difference;
                }
            }
        }
        return value.length - other.value.length;
    }

    public boolean regionMatches(int at, String other, int otherAt, int count) {
        return regionMatches(false, at, other, otherAt, count);
    }

    public boolean regionMatches(
            boolean ignoresCase, int at, String other, int otherAt, int count) {
        if (at < 0 || otherAt < 0 || (long) at + count > length()
                || (long) otherAt + count > other.length()) {
            return false;
        }
        for (int i = 0; i < count; i++) {
            char mine = value[at + i];
            char theirs = other.value[otherAt + i];
            if (mine != theirs
                    && !(ignoresCase && Character.fold(mine) == Character.fold(theirs))) {
                return false;
            }
        }
        return true;
    }

    public boolean startsWith(String prefix, int at) {
        if (at < 0 || at > value.length - prefix.value.length) {
            return false;
        }
        for (int i = 0; i < prefix.value.length; i++) {
            if (value[at + i] != prefix.value[i]) {
                return false;
            }
        }
        return true;
    }

    public boolean startsWith(String prefix) {
        return startsWith(prefix, 0);
    }

    public boolean endsWith(String suffix) {
        return startsWith(suffix, value.length - suffix.value.length);
    }

    public int indexOf(int codePoint) {
        return indexOf(codePoint, 0);
    }

    public int indexOf(int codePoint, int from) {
        for (int i = from < 0 ? 0 : from; i < value.length; i++) {
            if (has(codePoint, i)) {
                return i;
            }
        }
        return -1;
    }

    public int indexOf(String part) {
        return indexOf(part, 0);
    }

    public int indexOf(String part, int from) {
        for (int i = Math.max(0, Math.min(from, value.length)); i <= value.length; i++) {
            if (startsWith(part, i)) {
                return i;
            }
        }
        return -1;
    }

    public int lastIndexOf(int codePoint) {
        return lastIndexOf(codePoint, value.length);
    }

    public int lastIndexOf(int codePoint, int from) {
        for (int i = Math.min(from, value.length - 1); i >= 0; i--) {
            if (has(codePoint, i)) {
                return i;
            }
        }
        return -1;
    }

    public int lastIndexOf(String part) {
        return lastIndexOf(part, value.length);
    }

    public int lastIndexOf(String part, int from) {
        for (int i = Math.min(from, value.length - part.value.length); i >= 0; i--) {
            if (startsWith(part, i)) {
                return i;
            }
        }
        return -1;
    }

    private boolean has(int codePoint, int at) {
        return codePoint == (codePoint > Character.MAX_VALUE ? codePointAt(at) : value[at]);
    }

    public boolean contains(CharSequence part) {
        return indexOf(part.toString()) >= 0;
    }

    public String substring(int begin) {
        return substring(begin, value.length);
    }

    public String substring(int begin, int end) {
        checkRange(begin, end, value.length);
        if (end - begin == value.length) {
            return this;
        }
        return begin == end ? "" : new String(Chars.slice(value, begin, end), true);
    }

    @Override
    public CharSequence subSequence(int begin, int end) {
        return substring(begin, end);
    }

    public String concat(String other) {
        return other.isEmpty() ? this : this + other;
    }

    public String repeat(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("count is negative: " + count);
        }
        if (count == 1) {
            return this;
        }
        if (count == 0 || isEmpty()) {
            return "";
        }
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) {
            text.append(this);
        }
        return text.toString();
    }

    public String replace(char old, char replacement) {
        char[] replaced = toCharArray();
        for (int i = 0; i < replaced.length; i++) {
            if (replaced[i] == old) {
                replaced[i] = replacement;
            }
        }
        return thisIfSame(new String(replaced, true));
    }

    public String replace(CharSequence target, CharSequence replacement) {
        String old = target.toString();
        String fresh = replacement.toString();
        if (!contains(old)) {
            return this;
        }
        StringBuilder text = new StringBuilder();
        int i = 0;
        while (i <= value.length) {
            boolean isMatch = startsWith(old, i);
            if (isMatch) {
                text.append(fresh);
                i += old.length();
            }
            if (!isMatch || old.isEmpty()) {
                if (i < value.length) {
                    text.append(value[i]);
                }
                i++;
            }
        }
        return text.toString();
    }

    private String thisIfSame(String changed) {
        return equals(changed) ? this : changed;
    }

    public boolean matches(String regex) {
        return new Regex(regex).matches(this);
    }

    public String replaceFirst(String regex, String replacement) {
        return new Regex(regex).replace(this, replacement, false);
    }

    public String replaceAll(String regex, String replacement) {
        return new Regex(regex).replace(this, replacement, true);
    }

    public String[] split(String regex) {
        return split(regex, 0);
    }

    public String[] split(String regex, int limit) {
        return new Regex(regex).split(this, limit);
    }

    public static String join(CharSequence delimiter, CharSequence... parts) {
        String between = delimiter.toString();
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < parts.length; i++) {
            text.append(i == 0 ? "" : between).append((Object) parts[i]);
        }
        return text.toString();
    }

    public static String join(CharSequence delimiter, Iterable<? extends CharSequence> parts) {
        String between = delimiter.toString();
        String before = "";
        StringBuilder text = new StringBuilder();
        for (Object part : parts) {
            text.append(before).append(part);
            before = between;
        }
        return text.toString();
    }

    public String toLowerCase() {
        char[] lower = toCharArray();
        for (int i = 0; i < lower.length; i++) {
            lower[i] = Character.toLowerCase(lower[i]);
        }
        return thisIfSame(new String(lower, true));
    }

    public String toLowerCase(Locale locale) {
        Objects.requireNonNull(locale);
        return toLowerCase();
    }

    public String toUpperCase() {
        StringBuilder upper = new StringBuilder();
        for (char c : value) {
            if (c == 'ß') {
                upper.append("SS");
            } else {
                upper.append(Character.toUpperCase(c));
            }
        }
        return thisIfSame(upper.toString());
    }

    public String toUpperCase(Locale locale) {
        Objects.requireNonNull(locale);
        return toUpperCase();
    }

    public String trim() {
        int begin = 0;
        int end = value.length;
        while (begin < end && value[begin] <= ' ') {
            begin++;
        }
        while (begin < end && value[end - 1] <= ' ') {
            end--;
        }
        return substring(begin, end);
    }

    public String strip() {
        return stripLeading().stripTrailing();
    }

    public String stripLeading() {
        int begin = 0;
        while (begin < value.length && Character.isWhitespace(value[begin])) {
            begin++;
        }
        return substring(begin);
    }

    public String stripTrailing() {
        int end = value.length;
        while (end > 0 && Character.isWhitespace(value[end - 1])) {
            end--;
        }
        return substring(0, end);
    }

    public boolean isBlank() {
        return stripLeading().isEmpty();
    }

    public Stream<String> lines() {
        return listLines().stream();
    }

    private List<String> listLines() {
        List<String> lines = new ArrayList<>();
        int begin = 0;
        while (begin < value.length) {
            int end = begin;
            while (end < value.length && value[end] != '\n' && value[end] != '\r') {
                end++;
            }
            lines.add(substring(begin, end));
            begin = end + (startsWith("\r\n", end) ? 2 : 1);
        }
        return lines;
    }

    public String indent(int columns) {
        StringBuilder text = new StringBuilder();
        for (String line : listLines()) {
            if (columns >= 0) {
                text.append(" ".repeat(columns)).append(line);
            } else {
                int blanks = line.length() - line.stripLeading().length();
                text.append(line.substring(-Math.max(columns, -blanks)));
            }
            text.append('\n');
        }
        return text.toString();
    }

    public <R> R transform(Function<? super String, ? extends R> function) {
        return function.apply(this);
    }

    @Override
    public String toString() {
        return this;
    }

    public String intern() {
        return StringPool.intern(this);
    }

    public static String format(String format, Object... arguments) {
        return FormatPieces.join(format, arguments);
    }

    public static String format(Locale locale, String format, Object... arguments) {
        return FormatPieces.join(format, arguments);
    }

    public String formatted(Object... arguments) {
        return FormatPieces.join(this, arguments);
    }

    public static String valueOf(Object object) {
        return object == null ? "null" : object.toString();
    }

    public static String valueOf(char[] characters) {
        return new String(characters);
    }

    public static String valueOf(char[] characters, int offset, int count) {
        return new String(characters, offset, count);
    }

    @Pure
    public static String valueOf(boolean b) {
        return b ? "true" : "false";
    }

    @Pure
    public static String valueOf(char c) {
        return new String(new char[] {c}, true);
    }

    @Pure
    public static String valueOf(int i) {
        return Numerals.signed(i, 10);
    }

    @Pure
    public static String valueOf(long l) {
        return Numerals.signed(l, 10);
    }

    public static String valueOf(float f) {
        return Float.toString(f);
    }

    public static String valueOf(double d) {
        return Double.toString(d);
    }

    public static String copyValueOf(char[] characters) {
        return new String(characters);
    }

    public static String copyValueOf(char[] characters, int offset, int count) {
        return new String(characters, offset, count);
    }
}
