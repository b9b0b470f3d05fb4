// violates: exception
// jars: commons-pool2.jar

import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;

/** Completion and cancellation both release a lease, whose plain flag lets it be returned twice. */
public class PoolReturnTwice {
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

    static class Lease {
        private final GenericObjectPool<StringBuilder> pool;
        private final StringBuilder buffer;
        private volatile boolean released;

        Lease(GenericObjectPool<StringBuilder> pool) throws Exception {
            this.pool = pool;
            this.buffer = pool.borrowObject();
        }

        void release() {
            if (!released) {
                released = true;
                pool.returnObject(buffer);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        GenericObjectPoolConfig<StringBuilder> config = new GenericObjectPoolConfig<>();
        config.setJmxEnabled(false);
        try (var pool = new GenericObjectPool<>(new Buffers(), config)) {
            Lease lease = new Lease(pool);
            Thread canceller = new Thread(lease::release);
            canceller.start();
            lease.release();
            canceller.join();
            assert pool.getNumIdle() == 1;
        }
    }
}
