// violates: nothing
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** The hash code uses only what equals compares. */
public class HashBeyondEqualsFixed {
    record Ticket(int number, Object owner) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Ticket ticket && ticket.number == number;
        }

        @Override
        public int hashCode() {
            return Objects.hash(number);
        }
    }

    public static void main(String[] args) {
        Set<Ticket> tickets = new HashSet<>();
        tickets.add(new Ticket(1, new Object()));
        assert tickets.contains(new Ticket(1, new Object()));
    }
}
