package jdk.internal.misc;

import basl.model.Before;
import basl.model.From;
import basl.model.Linked;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The platform's MBean server only keeps names. Nothing from outside calls a bean. */
@Patch("com.sun.jmx.mbeanserver.JmxMBeanServer")
final class ManagementPatch {
    private Map<NamePatch, Object> beans;

    @Replace("<clinit>")
    static void begin() {}

    @Before({"addNotificationListener", "createMBean", "deserialize", "getAttribute",
        "getAttributes", "getClassLoader", "getClassLoaderFor", "getClassLoaderRepository",
        "getDefaultDomain", "getDomains", "getMBeanCount", "getMBeanInfo", "getObjectInstance",
        "instantiate", "invoke", "isInstanceOf", "newMBeanServer", "queryMBeans",
        "removeNotificationListener", "setAttribute", "setAttributes"})
    static void refuse() {
        Machine.unsupported("JMX, other than registering a bean with the platform's server");
    }

    @Replace
    synchronized Object registerMBean(Object bean, NamePatch name) throws Exception {
        if (bean instanceof RegistrationPatch) {
            refuse();
        }
        if (isRegistered(name)) {
            throw (Exception) (Object) new TakenPatch(name.toString());
        }
        beans.put(name, bean);
        return new InstancePatch(name, bean.getClass().getName());
    }

    @Replace
    synchronized void unregisterMBean(NamePatch name) throws Exception {
        if (!isRegistered(name)) {
            throw (Exception) (Object) new UnknownPatch(name.toString());
        }
        beans.remove(name);
    }

    @Replace
    synchronized boolean isRegistered(NamePatch name) {
        requireUsers(name);
        if (name.isPattern()) {
            refuse();
        }
        return beans.containsKey(name);
    }

    @Replace
    synchronized Set<?> queryNames(NamePatch pattern, Object query) {
        requireUsers(query == null ? pattern : null);
        Set<Object> all = new HashSet<>();
        for (NamePatch name : beans.keySet()) {
            if (pattern.apply(name)) {
                all.add(name);
            }
        }
        return all;
    }

    /** The platform's own beans are left out. */
    private static void requireUsers(NamePatch name) {
        String domain = name == null || name.isDomainPattern() ? "" : name.getDomain();
        if (domain.isEmpty() || domain.startsWith("java.") || domain.startsWith("jdk.")
                || domain.equals("com.sun.management") || domain.equals("JMImplementation")) {
            refuse();
        }
    }

    private static final class Platform {
        static final ManagementPatch SERVER = (ManagementPatch)
                Linked.allocate(ClassPatch.of(ManagementPatch.class).number);

        static {
            SERVER.beans = new HashMap<>();
        }
    }

    /** Where the server comes from. */
    @Patch("java.lang.management.ManagementFactory")
    static final class FactoryPatch {
        @Replace("<clinit>")
        static void initialise() {}

        @Replace
        static Object getPlatformMBeanServer() {
            return Platform.SERVER;
        }

        @Replace
        static Object getRuntimeMXBean() {
            return HelperPatch.getRuntimeMXBean();
        }

        @From("program")
        @Before("getRuntimeMXBean")
        static void doubt() {
            Machine.doubt("the virtual machine's arguments, process and times can have any value; "
                    + "use constants instead");
        }

        @Before({"getPlatformMXBean", "getPlatformMXBeans"})
        static void measure() {
            Machine.unsupported("a bean that measures the virtual machine");
        }
    }

    /** Makes the JDK's beans. */
    @Patch("sun.management.ManagementFactoryHelper")
    static final class HelperPatch {
        static native Object getRuntimeMXBean();
    }

    /** What logging libraries ask of the virtual machine. */
    @Patch("sun.management.VMManagementImpl")
    static final class RunningPatch {
        @Replace("<clinit>")
        static void initialise() {}

        @Replace
        String[] getVmArguments0() {
            return new String[0];
        }

        @Replace
        String getVmId() {
            return "1@localhost";
        }

        @Replace
        long getStartupTime() {
            return Clock.START_MILLIS;
        }

        @Replace
        long getUptime0() {
            return System.currentTimeMillis() - Clock.START_MILLIS;
        }
    }

    /** These are in a module that the models cannot name. */
    @Patch("javax.management.ObjectName")
    static final class NamePatch {
        native String getDomain();

        native boolean isPattern();

        native boolean isDomainPattern();

        native boolean apply(NamePatch name);
    }

    /** A bean that takes part in its registration. */
    @Patch("javax.management.MBeanRegistration")
    interface RegistrationPatch {}

    /** What a registration gives. */
    @Patch("javax.management.ObjectInstance")
    static final class InstancePatch {
        InstancePatch(NamePatch name, String type) {}
    }

    /** A name is in use. */
    @Patch("javax.management.InstanceAlreadyExistsException")
    static final class TakenPatch {
        TakenPatch(String message) {}
    }

    /** A name is not in use. */
    @Patch("javax.management.InstanceNotFoundException")
    static final class UnknownPatch {
        UnknownPatch(String message) {}
    }
}
