import java.util.Random;

/** Violated: eight deposits of 300000000 wrap the balance to a negative number. */
public class DepositsOverflow {
    public static void main(String[] args) {
        Random random = new Random();
        int balance = 0;
        while (random.nextBoolean()) {
            int amount = random.nextInt();
            if (amount > 0 && amount <= 300000000) {
                balance += amount;
            }
        }
        assert balance >= 0;
    }
}
