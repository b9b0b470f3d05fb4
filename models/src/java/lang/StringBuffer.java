package java.lang;

import java.io.Serializable;

/** Text that grows, under its own monitor. */
public final class StringBuffer extends AbstractStringBuilder
        implements Serializable, Comparable<StringBuffer> {
    public StringBuffer() {
        super(SPARE_ROOM);
    }

    public StringBuffer(int capacity) {
        super(capacity);
    }

    public StringBuffer(String text) {
        super(text.length() + SPARE_ROOM);
        add(text);
    }

    public StringBuffer(CharSequence text) {
        this(part(text, 0, text.length()));
    }

    public synchronized StringBuffer append(String text) {
        add(text);
        return this;
    }

    @Override
    public synchronized StringBuffer append(char c) {
        add(c);
        return this;
    }

    public synchronized StringBuffer append(boolean b) {
        add(String.valueOf(b));
        return this;
    }

    public synchronized StringBuffer append(int i) {
        add(String.valueOf(i));
        return this;
    }

    public synchronized StringBuffer append(long l) {
        add(String.valueOf(l));
        return this;
    }

    public synchronized StringBuffer append(float f) {
        add(String.valueOf(f));
        return this;
    }

    public synchronized StringBuffer append(double d) {
        add(String.valueOf(d));
        return this;
    }

    public synchronized StringBuffer append(char[] characters) {
        add(String.valueOf(characters));
        return this;
    }

    public synchronized StringBuffer append(Object object) {
        add(String.valueOf(object));
        return this;
    }

    public synchronized StringBuffer append(char[] characters, int offset, int count) {
        add(String.valueOf(characters, offset, count));
        return this;
    }

    public synchronized StringBuffer append(StringBuffer text) {
        add(String.valueOf(text));
        return this;
    }

    @Override
    public synchronized StringBuffer append(CharSequence text) {
        add(whole(text));
        return this;
    }

    @Override
    public synchronized StringBuffer append(CharSequence text, int begin, int end) {
        add(part(text, begin, end));
        return this;
    }

    public synchronized StringBuffer appendCodePoint(int codePoint) {
        add(Character.toString(codePoint));
        return this;
    }

    public synchronized StringBuffer insert(int at, String text) {
        put(at, text);
        return this;
    }

    public synchronized StringBuffer insert(int at, char c) {
        put(at, String.valueOf(c));
        return this;
    }

    public synchronized StringBuffer insert(int at, boolean b) {
        put(at, String.valueOf(b));
        return this;
    }

    public synchronized StringBuffer insert(int at, int i) {
        put(at, String.valueOf(i));
        return this;
    }

    public synchronized StringBuffer insert(int at, long l) {
        put(at, String.valueOf(l));
        return this;
    }

    public synchronized StringBuffer insert(int at, float f) {
        put(at, String.valueOf(f));
        return this;
    }

    public synchronized StringBuffer insert(int at, double d) {
        put(at, String.valueOf(d));
        return this;
    }

    public synchronized StringBuffer insert(int at, char[] characters) {
        put(at, String.valueOf(characters));
        return this;
    }

    public synchronized StringBuffer insert(int at, Object object) {
        put(at, String.valueOf(object));
        return this;
    }

    public synchronized StringBuffer insert(int at, char[] characters, int offset, int count) {
        put(at, String.valueOf(characters, offset, count));
        return this;
    }

    public synchronized StringBuffer insert(int at, CharSequence text) {
        put(at, whole(text));
        return this;
    }

    public synchronized StringBuffer delete(int begin, int end) {
        splice(begin, end, "");
        return this;
    }

    public synchronized StringBuffer deleteCharAt(int index) {
        remove(index);
        return this;
    }

    public synchronized StringBuffer replace(int begin, int end, String text) {
        splice(begin, end, text);
        return this;
    }

    public synchronized StringBuffer reverse() {
        mirror();
        return this;
    }

    @Override
    public synchronized int compareTo(StringBuffer other) {
        return text().compareTo(other.text());
    }

    @Override
    public synchronized String toString() {
        return text();
    }

    @Override
    public synchronized int length() {
        return super.length();
    }

    @Override
    public synchronized int capacity() {
        return super.capacity();
    }

    @Override
    public synchronized void ensureCapacity(int capacity) {
        super.ensureCapacity(capacity);
    }

    @Override
    public synchronized void trimToSize() {
        super.trimToSize();
    }

    @Override
    public synchronized void setLength(int length) {
        super.setLength(length);
    }

    @Override
    public synchronized char charAt(int index) {
        return super.charAt(index);
    }

    @Override
    public synchronized void setCharAt(int index, char c) {
        super.setCharAt(index, c);
    }

    @Override
    public synchronized int codePointAt(int index) {
        return super.codePointAt(index);
    }

    @Override
    public synchronized void getChars(int begin, int end, char[] target, int at) {
        super.getChars(begin, end, target, at);
    }

    @Override
    public synchronized String substring(int begin) {
        return super.substring(begin);
    }

    @Override
    public synchronized String substring(int begin, int end) {
        return super.substring(begin, end);
    }

    @Override
    public synchronized int indexOf(String part, int from) {
        return super.indexOf(part, from);
    }

    @Override
    public synchronized int lastIndexOf(String part, int from) {
        return super.lastIndexOf(part, from);
    }
}
