package java.lang;

/** Which JDK's texts the models give, where 17 and its successors differ. */
final class Jdk {
    private Jdk() {}

    static boolean is17() {
        return true;
    }
}
