package java.lang;

import basl.model.Machine;

/** The virtual machine. */
public class Runtime {
    /** The number of processors. */
    private final int value;

    private Runtime(int value) {
        this.value = value;
    }

    public static Runtime getRuntime() {
        return (Runtime) Machine.intern(2);
    }

    public int availableProcessors() {
        Machine.doubt("the number of processors was taken to be 2; use a constant instead");
        return value;
    }

    public void exit(int status) {
        Machine.halt();
    }

    public void halt(int status) {
        Machine.halt();
    }

    public void gc() {}
}
