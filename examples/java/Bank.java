/** Two transfers in opposite directions can each hold the account that the other needs. */
public class Bank {
    static class Account {
        int balance = 100;
    }

    static void transfer(Account from, Account to, int amount) {
        synchronized (from) {
            synchronized (to) {
                from.balance -= amount;
                to.balance += amount;
            }
        }
    }

    public static void main(String[] args) {
        Account alice = new Account();
        Account bob = new Account();
        new Thread(() -> transfer(alice, bob, 30)).start();
        transfer(bob, alice, 20);
    }
}
