package java.util.concurrent;

import basl.model.From;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.util.HashMap;
import java.util.HashMapPatch;
import java.util.Iterator;
import java.util.List;

/** A pool keeps its workers by their identity hash codes, so it may visit them in any order. */
@From("java.util.concurrent.ThreadPoolExecutor")
@Patch("java.util.HashSet")
final class WorkersPatch {
    private HashMap<?, ?> map;

    @Replace
    Iterator<?> iterator() {
        return new AnyOrder(HashMapPatch.keysOf(map));
    }

    record AnyOrder(List<Object> left) implements Iterator<Object> {
        @Override
        public boolean hasNext() {
            return !left.isEmpty();
        }

        @Override
        public Object next() {
            return left.remove(Machine.choose(0, left.size() - 1));
        }
    }
}
