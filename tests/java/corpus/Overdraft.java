// violates: assertion
/** The balance is checked under one hold of the monitor and changed under another. */
public class Overdraft {
    private int balance = 10;

    synchronized int balance() {
        return balance;
    }

    synchronized void subtract(int amount) {
        balance -= amount;
    }

    void withdraw(int amount) {
        if (balance() >= amount) {
            subtract(amount);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Overdraft account = new Overdraft();
        Thread other = new Thread(() -> account.withdraw(7));
        other.start();
        account.withdraw(7);
        other.join();
        assert account.balance() >= 0;
    }
}
