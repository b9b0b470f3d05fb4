// violates: nothing
// jars: commons-pool2.jar

import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;

/** Two threads take turns with the only buffer of a pool. */
public class PoolBorrowReturn {
    static class Buffers extends BasePooledObjectFactory<StringBuilder> {
        @Override
        public StringBuilder create() {
            return new StringBuilder();
        }

        @Override
        public PooledObject<StringBuilder> wrap(StringBuilder buffer) {
            return new DefaultPooledObject<>(buffer);
        }
    }

    static void append(GenericObjectPool<StringBuilder> pool, String text) {
        try {
            StringBuilder buffer = pool.borrowObject();
            try {
                buffer.append(text);
            } finally {
                pool.returnObject(buffer);
            }
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        try (GenericObjectPool<StringBuilder> pool = new GenericObjectPool<>(new Buffers())) {
            pool.setMaxTotal(1);
            Thread other = new Thread(() -> append(pool, "a"));
            other.start();
            append(pool, "b");
            other.join();
            assert pool.getCreatedCount() == 1;
            assert pool.getNumActive() == 0;
            assert pool.getNumIdle() == 1;
        }
    }
}
