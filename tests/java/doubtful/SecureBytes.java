// unknown: random bytes can have any values
import java.security.SecureRandom;

/** There are too many tokens to try. */
public class SecureBytes {
    public static void main(String[] args) {
        byte[] token = new byte[8];
        new SecureRandom().nextBytes(token);
        assert token[0] != 0;
    }
}
