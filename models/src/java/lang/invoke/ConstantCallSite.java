package java.lang.invoke;

import java.util.Objects;

/** Holds one handle for ever. */
public class ConstantCallSite extends CallSite {
    private final MethodHandle target;

    public ConstantCallSite(MethodHandle target) {
        this.target = Objects.requireNonNull(target);
    }

    @Override
    public final MethodHandle getTarget() {
        return target;
    }

    @Override
    public final MethodHandle dynamicInvoker() {
        return target;
    }
}
