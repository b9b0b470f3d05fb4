// violates: exception
// jars: HikariCP.jar slf4j-api.jar slf4j-nop.jar

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Main checks that the pool is open and then asks for a connection, while a thread closes it. */
public class HikariCloseWhileInUse {
    static <T> T fake(Class<T> type) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            switch (method.getName()) {
                case "getConnection":
                    return fake(Connection.class);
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
        ClassLoader loader = HikariCloseWhileInUse.class.getClassLoader();
        return type.cast(Proxy.newProxyInstance(loader, new Class<?>[] {type}, handler));
    }

    public static void main(String[] args) throws Exception {
        HikariConfig config = new HikariConfig();
        config.setDataSource(fake(DataSource.class));
        config.setMaximumPoolSize(1);
        HikariDataSource pool = new HikariDataSource(config);
        Thread closer = new Thread(pool::close);
        closer.start();
        if (!pool.isClosed()) {
            try (Connection connection = pool.getConnection()) {
                connection.setAutoCommit(false);
            } catch (SQLException e) {
                throw new IllegalStateException("the pool was open a moment ago", e);
            }
        }
        closer.join();
        assert pool.isClosed();
    }
}
