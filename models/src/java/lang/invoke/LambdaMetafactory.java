package java.lang.invoke;

import java.lang.reflect.Forwarder;
import java.lang.reflect.Proxy;

/** For a program that calls it itself. The linker makes the classes of the compiler's lambdas. */
public final class LambdaMetafactory {
    private LambdaMetafactory() {}

    public static CallSite metafactory(MethodHandles.Lookup caller, String name, MethodType factory,
            MethodType erased, MethodHandle implementation, MethodType exact)
            throws LambdaConversionException {
        Class<?> type = factory.returnType();
        MethodHandle whole;
        try {
            whole = implementation.asFixedArity()
                    .asType(exact.insertParameterTypes(0, factory.ptypes()))
                    .asType(erased.insertParameterTypes(0, factory.ptypes()));
        } catch (WrongMethodTypeException mismatch) {
            throw new LambdaConversionException(mismatch.getMessage());
        }
        return new ConstantCallSite(new MethodHandle(factory, captured -> Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type},
                new Forwarder(MethodHandles.insertArguments(whole, 0, captured)))));
    }
}
