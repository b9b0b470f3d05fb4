package java.net;

import basl.model.Before;
import basl.model.From;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/** There is no network, but a library may ask for the name of the machine, to log it. */
@Patch("java.net.InetAddress")
final class HostPatch {
    @Replace("<clinit>")
    static void initialise() {}

    @Replace
    static InetAddress getLocalHost() {
        String given = Environment.variable("HOSTNAME");
        byte[] loopback = {Byte.MAX_VALUE, 0, 0, 1};
        return new Inet4Address(given == null ? "localhost" : given, loopback);
    }

    @From("program")
    @Before("getLocalHost")
    static void doubtHost() {
        Machine.doubt("the machine was taken to be localhost; use a fixed name");
    }

    /** These need what the static initialiser makes. */
    @Before({"getAllByName", "getHostFromNameService", "getLoopbackAddress", "anyLocalAddress"})
    static void refuse() {
        Machine.unsupported("the network");
    }

    /** It only binds native methods. */
    @Patch("java.net.Inet4Address")
    static final class Version4Patch {
        @Replace
        static void init() {}
    }
}
