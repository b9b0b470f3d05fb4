import java.util.Random;

/** Holds: a withdrawal that would overdraw throws and is caught, so the balance stays in range. */
public class RefusedWithdrawals {
    static int withdraw(int balance, int amount) {
        if (amount < 0 || amount > balance) {
            throw new IllegalArgumentException();
        }
        return balance - amount;
    }

    public static void main(String[] args) {
        Random random = new Random();
        int start = random.nextInt();
        if (start < 0) {
            return;
        }
        int balance = start;
        int paid = 0;
        while (random.nextBoolean()) {
            int amount = random.nextInt();
            try {
                balance = withdraw(balance, amount);
                paid += amount;
            } catch (IllegalArgumentException e) {
                assert amount != 0;
            }
        }
        assert balance >= 0 && paid >= 0 && balance + paid == start;
    }
}
