/** Assertions are off in the JDK, and only println accepts an object whose text is null. */
public class Statuses {
    @Override
    public String toString() {
        return null;
    }

    public static void main(String[] args) {
        System.out.println(String.class.desiredAssertionStatus());
        System.out.println(Statuses.class.desiredAssertionStatus());
        System.out.println(new Statuses());
        try {
            System.out.print(new Statuses());
        } catch (NullPointerException e) {
            System.out.println("no text");
        }
    }
}
