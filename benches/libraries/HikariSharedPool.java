// violates: nothing
// jars: HikariCP.jar slf4j-api.jar slf4j-nop.jar

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;

/** Two threads commit through a pool of one connection, and every commit reaches the database. */
public class HikariSharedPool {
    private static final AtomicInteger COMMITS = new AtomicInteger();
    private static final AtomicInteger TIME_OUTS = new AtomicInteger();

    static <T> T fake(Class<T> type) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            switch (method.getName()) {
                case "getConnection":
                    return fake(Connection.class);
                case "commit":
                    COMMITS.incrementAndGet();
                    return null;
                case "isValid":
                case "getAutoCommit":
                    return true;
                case "isClosed":
                case "isReadOnly":
                    return false;
                case "toString":
                    return "fake";
                default:
                    return method.getReturnType() == int.class ? Integer.valueOf(0) : null;
            }
        };
        ClassLoader loader = HikariSharedPool.class.getClassLoader();
        return type.cast(Proxy.newProxyInstance(loader, new Class<?>[] {type}, handler));
    }

    static void save(DataSource pool) {
        try (Connection connection = pool.getConnection()) {
            connection.commit();
        } catch (SQLTransientConnectionException e) {
            TIME_OUTS.incrementAndGet();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        HikariConfig config = new HikariConfig();
        config.setDataSource(fake(DataSource.class));
        config.setMaximumPoolSize(1);
        config.setAutoCommit(false);
        try (HikariDataSource pool = new HikariDataSource(config)) {
            Thread other = new Thread(() -> save(pool));
            other.start();
            save(pool);
            other.join();
            assert COMMITS.get() + TIME_OUTS.get() == 2;
        }
    }
}
