// violates: assertion
// jars: commons-lang3.jar

import org.apache.commons.lang3.concurrent.locks.LockingVisitors;
import org.apache.commons.lang3.mutable.MutableInt;

/** Two threads update a counter through a locking visitor, but take only its read lock. */
public class LangWriteUnderReadLock {
    public static void main(String[] args) throws Exception {
        var hits = LockingVisitors.reentrantReadWriteLockVisitor(new MutableInt());
        Thread other = new Thread(() -> hits.acceptReadLocked(MutableInt::increment));
        other.start();
        hits.acceptReadLocked(MutableInt::increment);
        other.join();
        int total = hits.applyReadLocked(MutableInt::intValue);
        assert total == 2;
    }
}
