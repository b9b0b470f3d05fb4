package java.lang;

/** What StringBuilder and StringBuffer share. Unused room is zero, so equal texts are one state. */
abstract class AbstractStringBuilder implements Appendable, CharSequence {
    static final int SPARE_ROOM = 16;

    private char[] value;
    private int count;

    AbstractStringBuilder(int capacity) {
        value = new char[capacity];
    }

    private void reserve(int needed) {
        if (needed > value.length) {
            int doubled = 2 * value.length + 2;
            char[] larger = new char[needed > doubled ? needed : doubled];
            Chars.copy(value, 0, larger, 0, count);
            value = larger;
        }
    }

    private void resize(int length) {
        reserve(length);
        for (int i = length; i < count; i++) {
            value[i] = 0;
        }
        count = length;
    }

    final void add(char c) {
        reserve(count + 1);
        value[count++] = c;
    }

    final void add(String text) {
        char[] added = (text == null ? "null" : text).value;
        reserve(count + added.length);
        Chars.copy(added, 0, value, count, added.length);
        count += added.length;
    }

    final void splice(int begin, int end, String text) {
        int stop = Math.min(end, count);
        String.checkRange(begin, stop, count);
        char[] tail = Chars.slice(value, stop, count);
        resize(begin + text.length() + tail.length);
        Chars.copy(text.value, 0, value, begin, text.length());
        Chars.copy(tail, 0, value, count - tail.length, tail.length);
    }

    final void put(int at, String text) {
        String.checkRange(at, at, count);
        splice(at, at, text == null ? "null" : text);
    }

    final void remove(int index) {
        String.checkIndex(index, count);
        splice(index, index + 1, "");
    }

    final void mirror() {
        for (int i = 0; i < count / 2; i++) {
            swap(i, count - 1 - i);
        }
        int i = 0;
        while (i + 1 < count) {
            if (Character.isSurrogatePair(value[i + 1], value[i])) {
                swap(i, i + 1);
                i++;
            }
            i++;
        }
    }

    private void swap(int i, int j) {
        char kept = value[i];
        value[i] = value[j];
        value[j] = kept;
    }

    final String text() {
        return new String(Chars.slice(value, 0, count), true);
    }

    static String part(CharSequence text, int begin, int end) {
        CharSequence source = text == null ? "null" : text;
        if (begin < 0 || begin > end || end > source.length()) {
            throw new IndexOutOfBoundsException(
                    "start " + begin + ", end " + end + ", length " + source.length());
        }
        char[] part = new char[end - begin];
        for (int i = 0; i < part.length; i++) {
            part[i] = source.charAt(begin + i);
        }
        return new String(part, true);
    }

    static String whole(CharSequence text) {
        return text == null ? "null" : part(text, 0, text.length());
    }

    @Override
    public int length() {
        return count;
    }

    public int capacity() {
        return value.length;
    }

    public void ensureCapacity(int capacity) {
        reserve(capacity);
    }

    public void trimToSize() {
        value = Chars.slice(value, 0, count);
    }

    public void setLength(int length) {
        if (length < 0) {
            throw new StringIndexOutOfBoundsException(length);
        }
        resize(length);
    }

    @Override
    public char charAt(int index) {
        String.checkIndex(index, count);
        return value[index];
    }

    public void setCharAt(int index, char c) {
        String.checkIndex(index, count);
        value[index] = c;
    }

    public int codePointAt(int index) {
        return text().codePointAt(index);
    }

    public void getChars(int begin, int end, char[] target, int at) {
        text().getChars(begin, end, target, at);
    }

    public String substring(int begin) {
        return text().substring(begin);
    }

    public String substring(int begin, int end) {
        return text().substring(begin, end);
    }

    @Override
    public CharSequence subSequence(int begin, int end) {
        return substring(begin, end);
    }

    public int indexOf(String part) {
        return indexOf(part, 0);
    }

    public int indexOf(String part, int from) {
        return text().indexOf(part, from);
    }

    public int lastIndexOf(String part) {
        return lastIndexOf(part, Integer.MAX_VALUE);
    }

    public int lastIndexOf(String part, int from) {
        return text().lastIndexOf(part, from);
    }
}
