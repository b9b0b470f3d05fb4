import java.util.ArrayList;
import java.util.List;

public class Overdraft {
    static int balance = 10;
    static final List<String> LOG = new ArrayList<>();

    static void withdraw(int amount) {
        if (balance >= amount) {
            balance -= amount;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread card = new Thread(() -> withdraw(8), "card");
        card.start();
        withdraw(7);
        card.join();
        System.out.println("left: " + balance);
        if (balance == 2) {
            LOG.get(0);
        }
        assert balance >= 0 : "overdrawn by " + -balance;
    }
}
