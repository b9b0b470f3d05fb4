package java.lang;

import java.util.Objects;
import java.util.function.Supplier;

/** A value for each thread, kept in a list that the thread owns. */
public class ThreadLocal<T> {
    static final class Entry {
        final ThreadLocal<?> key;
        Object value;
        Entry next;

        Entry(ThreadLocal<?> key, Object value, Entry next) {
            this.key = key;
            this.value = value;
            this.next = next;
        }
    }

    public ThreadLocal() {}

    public static <S> ThreadLocal<S> withInitial(Supplier<? extends S> supplier) {
        Objects.requireNonNull(supplier);
        return new ThreadLocal<>() {
            @Override
            protected S initialValue() {
                return supplier.get();
            }
        };
    }

    /** The entries with which a child of the thread that has these begins. */
    @SuppressWarnings("unchecked")
    static Entry inherit(Entry first) {
        Entry inherited = null;
        for (Entry entry = first; entry != null; entry = entry.next) {
            if (entry.key instanceof InheritableThreadLocal<?> key) {
                Object value = ((InheritableThreadLocal<Object>) key).childValue(entry.value);
                inherited = new Entry(key, value, inherited);
            }
        }
        return inherited;
    }

    protected T initialValue() {
        return null;
    }

    private Entry find() {
        Entry entry = Thread.currentThread().locals;
        while (entry != null && entry.key != this) {
            entry = entry.next;
        }
        return entry;
    }

    @SuppressWarnings("unchecked")
    public T get() {
        Entry entry = find();
        if (entry != null) {
            return (T) entry.value;
        }
        T value = initialValue();
        put(value);
        return value;
    }

    public void set(T value) {
        put(value);
    }

    private void put(T value) {
        Entry entry = find();
        if (entry == null) {
            Thread thread = Thread.currentThread();
            thread.locals = new Entry(this, value, thread.locals);
        } else {
            entry.value = value;
        }
    }

    public void remove() {
        Thread thread = Thread.currentThread();
        Entry previous = null;
        for (Entry entry = thread.locals; entry != null; entry = entry.next) {
            if (entry.key != this) {
                previous = entry;
            } else if (previous == null) {
                thread.locals = entry.next;
            } else {
                previous.next = entry.next;
            }
        }
    }
}
