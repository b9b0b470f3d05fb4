// violates: nothing
/** One hold covers both the check and the change. */
public class OverdraftFixed {
    private int balance = 10;

    synchronized int balance() {
        return balance;
    }

    synchronized void subtract(int amount) {
        balance -= amount;
    }

    synchronized void withdraw(int amount) {
        if (balance() >= amount) {
            subtract(amount);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        OverdraftFixed account = new OverdraftFixed();
        Thread other = new Thread(() -> account.withdraw(7));
        other.start();
        account.withdraw(7);
        other.join();
        assert account.balance() >= 0;
    }
}
