package java.lang;

import basl.model.Machine;

/** Which JDK's texts the models give, where 17 and its successors differ. */
final class Jdk {
    private Jdk() {}

    static boolean is17() {
        return Machine.release() == 17;
    }
}
