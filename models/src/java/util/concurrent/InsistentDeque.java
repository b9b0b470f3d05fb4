package java.util.concurrent;

import java.util.Deque;
import java.util.NoSuchElementException;

/** The methods of a deque that throw where polling or peeking gives null. */
interface InsistentDeque<E> extends Deque<E> {
    @Override
    default E removeFirst() {
        return present(pollFirst());
    }

    @Override
    default E getFirst() {
        return present(peekFirst());
    }

    @Override
    default E removeLast() {
        return present(pollLast());
    }

    @Override
    default E getLast() {
        return present(peekLast());
    }

    @Override
    default E pop() {
        return removeFirst();
    }

    private static <E> E present(E item) {
        if (item == null) {
            throw new NoSuchElementException();
        }
        return item;
    }
}
