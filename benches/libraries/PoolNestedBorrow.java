// violates: deadlock
// jars: commons-pool2.jar

import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;

/** Two threads each need two buffers from a pool of two, and can each end up holding one. */
public class PoolNestedBorrow {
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

    static void copy(GenericObjectPool<StringBuilder> pool) {
        try {
            StringBuilder input = pool.borrowObject();
            StringBuilder output = pool.borrowObject();
            output.append(input);
            pool.returnObject(output);
            pool.returnObject(input);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        GenericObjectPoolConfig<StringBuilder> config = new GenericObjectPoolConfig<>();
        config.setJmxEnabled(false);
        config.setMaxTotal(2);
        try (var pool = new GenericObjectPool<>(new Buffers(), config)) {
            Thread other = new Thread(() -> copy(pool));
            other.start();
            copy(pool);
            other.join();
            assert pool.getNumActive() == 0;
        }
    }
}
