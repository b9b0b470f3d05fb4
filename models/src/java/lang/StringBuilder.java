package java.lang;

import java.io.Serializable;

/** Text that grows. */
public final class StringBuilder extends AbstractStringBuilder
        implements Serializable, Comparable<StringBuilder> {
    public StringBuilder() {
        super(SPARE_ROOM);
    }

    public StringBuilder(int capacity) {
        super(capacity);
    }

    public StringBuilder(String text) {
        super(text.length() + SPARE_ROOM);
        add(text);
    }

    public StringBuilder(CharSequence text) {
        this(part(text, 0, text.length()));
    }

    public StringBuilder append(String text) {
        add(text);
        return this;
    }

    @Override
    public StringBuilder append(char c) {
        add(c);
        return this;
    }

    public StringBuilder append(boolean b) {
        add(String.valueOf(b));
        return this;
    }

    public StringBuilder append(int i) {
        add(String.valueOf(i));
        return this;
    }

    public StringBuilder append(long l) {
        add(String.valueOf(l));
        return this;
    }

    public StringBuilder append(float f) {
        add(String.valueOf(f));
        return this;
    }

    public StringBuilder append(double d) {
        add(String.valueOf(d));
        return this;
    }

    public StringBuilder append(char[] characters) {
        add(String.valueOf(characters));
        return this;
    }

    public StringBuilder append(Object object) {
        add(String.valueOf(object));
        return this;
    }

    public StringBuilder append(char[] characters, int offset, int count) {
        add(String.valueOf(characters, offset, count));
        return this;
    }

    public StringBuilder append(StringBuffer text) {
        add(String.valueOf(text));
        return this;
    }

    @Override
    public StringBuilder append(CharSequence text) {
        add(whole(text));
        return this;
    }

    @Override
    public StringBuilder append(CharSequence text, int begin, int end) {
        add(part(text, begin, end));
        return this;
    }

    public StringBuilder appendCodePoint(int codePoint) {
        add(Character.toString(codePoint));
        return this;
    }

    public StringBuilder insert(int at, String text) {
        put(at, text);
        return this;
    }

    public StringBuilder insert(int at, char c) {
        put(at, String.valueOf(c));
        return this;
    }

    public StringBuilder insert(int at, boolean b) {
        put(at, String.valueOf(b));
        return this;
    }

    public StringBuilder insert(int at, int i) {
        put(at, String.valueOf(i));
        return this;
    }

    public StringBuilder insert(int at, long l) {
        put(at, String.valueOf(l));
        return this;
    }

    public StringBuilder insert(int at, float f) {
        put(at, String.valueOf(f));
        return this;
    }

    public StringBuilder insert(int at, double d) {
        put(at, String.valueOf(d));
        return this;
    }

    public StringBuilder insert(int at, char[] characters) {
        put(at, String.valueOf(characters));
        return this;
    }

    public StringBuilder insert(int at, Object object) {
        put(at, String.valueOf(object));
        return this;
    }

    public StringBuilder insert(int at, char[] characters, int offset, int count) {
        put(at, String.valueOf(characters, offset, count));
        return this;
    }

    public StringBuilder insert(int at, CharSequence text) {
        put(at, whole(text));
        return this;
    }

    public StringBuilder delete(int begin, int end) {
        splice(begin, end, "");
        return this;
    }

    public StringBuilder deleteCharAt(int index) {
        remove(index);
        return this;
    }

    public StringBuilder replace(int begin, int end, String text) {
        splice(begin, end, text);
        return this;
    }

    public StringBuilder reverse() {
        mirror();
        return this;
    }

    public StringBuilder repeat(int codePoint, int count) {
        add(Character.toString(codePoint).repeat(count));
        return this;
    }

    public StringBuilder repeat(CharSequence text, int count) {
        add(whole(text).repeat(count));
        return this;
    }

    @Override
    public int compareTo(StringBuilder other) {
        return text().compareTo(other.text());
    }

    @Override
    public String toString() {
        return text();
    }
}
