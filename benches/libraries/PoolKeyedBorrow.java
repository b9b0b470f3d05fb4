// violates: nothing
// jars: commons-pool2.jar

import org.apache.commons.pool2.BaseKeyedPooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericKeyedObjectPool;
import org.apache.commons.pool2.impl.GenericKeyedObjectPoolConfig;

/** Two threads borrow from a keyed pool under different keys, and each gets its own client. */
public class PoolKeyedBorrow {
    static class Client {
        final String region;

        Client(String region) {
            this.region = region;
        }
    }

    static class Clients extends BaseKeyedPooledObjectFactory<String, Client> {
        @Override
        public Client create(String region) {
            return new Client(region);
        }

        @Override
        public PooledObject<Client> wrap(Client client) {
            return new DefaultPooledObject<>(client);
        }
    }

    static void call(GenericKeyedObjectPool<String, Client> pool, String region) {
        try {
            Client client = pool.borrowObject(region);
            assert client.region.equals(region);
            pool.returnObject(region, client);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        GenericKeyedObjectPoolConfig<Client> config = new GenericKeyedObjectPoolConfig<>();
        config.setJmxEnabled(false);
        try (var pool = new GenericKeyedObjectPool<>(new Clients(), config)) {
            Thread other = new Thread(() -> call(pool, "east"));
            other.start();
            call(pool, "west");
            other.join();
            assert pool.getNumActive() == 0;
            assert pool.getNumIdle() == 2;
        }
    }
}
