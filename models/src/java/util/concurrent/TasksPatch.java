package java.util.concurrent;

import basl.model.Atomic;
import basl.model.From;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** An executor with a thread for each task keeps them in a set, of which each use is one step. */
@From("java.util.concurrent.ThreadPerTaskExecutor")
@Patch("java.util.concurrent.ConcurrentHashMap")
@Shortcut("never")
final class TasksPatch {
    @Replace
    static Object newKeySet() {
        return new Threads();
    }

    private static final class Node {
        private Object thread;
        private Node next;
    }

    /** The executor adds no thread twice. */
    private static final class Threads extends AbstractSet<Object> {
        private final Node head = new Node();

        @Atomic
        @Override
        public boolean add(Object thread) {
            Node node = new Node();
            node.thread = thread;
            node.next = head.next;
            head.next = node;
            return true;
        }

        @Atomic
        @Override
        public boolean remove(Object thread) {
            for (Node node = head; node.next != null; node = node.next) {
                if (node.next.thread == thread) {
                    node.next = node.next.next;
                    return true;
                }
            }
            return false;
        }

        @Atomic
        @Override
        public boolean isEmpty() {
            return head.next == null;
        }

        @Override
        public int size() {
            return all().size();
        }

        @Override
        public Iterator<Object> iterator() {
            return new WorkersPatch.AnyOrder(all());
        }

        @Atomic
        private List<Object> all() {
            List<Object> all = new ArrayList<>();
            for (Node node = head.next; node != null; node = node.next) {
                all.add(node.thread);
            }
            return all;
        }
    }
}
