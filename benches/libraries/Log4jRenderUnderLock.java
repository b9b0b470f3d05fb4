// violates: deadlock
// jars: log4j-1.2.jar

import java.io.StringWriter;
import org.apache.log4j.LogManager;
import org.apache.log4j.Logger;
import org.apache.log4j.SimpleLayout;
import org.apache.log4j.WriterAppender;

/** One thread logs while holding an account's lock, which logging the account itself needs. */
public class Log4jRenderUnderLock {
    private static final Logger LOG = Logger.getLogger("bank");

    static class Account {
        private int balance;

        synchronized void deposit(int amount) {
            balance += amount;
            LOG.info("deposited");
        }

        @Override
        public synchronized String toString() {
            return "balance " + balance;
        }
    }

    public static void main(String[] args) throws Exception {
        StringWriter out = new StringWriter();
        LOG.addAppender(new WriterAppender(new SimpleLayout(), out));
        Account account = new Account();
        Thread other = new Thread(() -> LOG.info(account));
        other.start();
        account.deposit(10);
        other.join();
        LogManager.shutdown();
        assert out.toString().contains("deposited");
    }
}
