// unknown: the machine was taken to be localhost
import java.net.InetAddress;
import java.net.UnknownHostException;

/** The name of the machine differs from one to the next. */
public class HostName {
    public static void main(String[] args) throws UnknownHostException {
        assert !InetAddress.getLocalHost().getHostName().isEmpty();
    }
}
