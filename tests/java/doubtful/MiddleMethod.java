// unknown: methods and constructors come in any order
/** Neither the order of the class file nor its reverse has this method first. */
public class MiddleMethod {
    interface Steps {
        void begin();

        void run();

        void end();
    }

    public static void main(String[] args) {
        assert !Steps.class.getDeclaredMethods()[0].getName().equals("run");
    }
}
