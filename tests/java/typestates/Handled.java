// --check handled
import java.io.BufferedReader;
import java.io.Reader;

public class Handled {
    static class Door {
        void shut() {}
    }

    static Reader none;

    public static void main(String[] args) {
        Door door = new Door();
        door.shut();
        try {
            new BufferedReader(none);
        } catch (NullPointerException e) {
            door.shut(); // violation
        }
        Object numbers = new int[1];
        numbers.equals(args);
        door.shut(); // violation
    }
}
