package java.lang.invoke;

/** Holds a handle. Only a constant one is modelled. */
public abstract class CallSite {
    CallSite() {}

    public abstract MethodHandle getTarget();

    public abstract MethodHandle dynamicInvoker();

    public MethodType type() {
        return getTarget().type();
    }
}
