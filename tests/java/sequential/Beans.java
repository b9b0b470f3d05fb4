import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** Registering a bean with the platform's server. */
public class Beans {
    public interface TillMBean {}

    public static class Till implements TillMBean {}

    public static void main(String[] args) throws JMException {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName("shop:type=Till");
        System.out.println(server.registerMBean(new Till(), name));
        try {
            server.registerMBean(new Till(), new ObjectName("shop:type=Till"));
        } catch (JMException taken) {
            System.out.println(taken);
        }
        System.out.println(server.queryNames(new ObjectName("shop:*"), null));
        server.unregisterMBean(name);
        System.out.println(server.isRegistered(name));
    }
}
