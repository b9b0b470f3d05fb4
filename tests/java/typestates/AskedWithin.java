// --check Iterators
import java.util.Iterator;
import java.util.NoSuchElementException;

public class AskedWithin {
    static class Ones implements Iterator<Integer> {
        public boolean hasNext() {
            return true;
        }

        public Integer next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return 1;
        }
    }

    public static void main(String[] args) {
        Ones ones = new Ones();
        if (ones.hasNext()) {
            ones.next();
            ones.next(); // violation
        }
    }
}
