// violates: assertion
// jars: guava.jar

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;

/** Two threads check a quota in a concurrent multiset and then add, so both can be admitted. */
public class GuavaMultisetQuota {
    private static final int QUOTA = 1;

    static void logIn(Multiset<String> logins, String user) {
        if (logins.count(user) < QUOTA) {
            logins.add(user);
        }
    }

    public static void main(String[] args) throws Exception {
        Multiset<String> logins = ConcurrentHashMultiset.create();
        Thread other = new Thread(() -> logIn(logins, "ann"));
        other.start();
        logIn(logins, "ann");
        other.join();
        assert logins.count("ann") == QUOTA;
    }
}
