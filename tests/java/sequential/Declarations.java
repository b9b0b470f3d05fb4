import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What classes tell of their declarations: nesting, generics, records and annotations. */
public class Declarations {
    @Inherited
    @Retention(RetentionPolicy.RUNTIME)
    @interface Note {
        String value() default "né€";

        long[] sizes() default {-1, 1L << 40};

        TimeUnit unit() default TimeUnit.DAYS;

        Class<?> type() default int[].class;

        double weight() default 0.5;
    }

    @Note("base")
    static class Base<T extends Comparable<T>> extends ArrayList<Map<String, T>> {
        @Note
        List<? super T> items;

        <E extends Exception> T first(@Note(weight = 2) int from) throws E {
            return null;
        }
    }

    static class Derived extends Base<String> {}

    record Pair<A>(@Note("left") A left, int right) {}

    static void nesting(Class<?> type) {
        System.out.println(type.getCanonicalName() + " " + type.getDeclaringClass() + " "
                + type.getEnclosingClass() + " " + type.getEnclosingMethod() + " "
                + type.getNestHost() + " " + type.isAnonymousClass() + " " + type.isLocalClass()
                + " " + type.isMemberClass() + " " + type.isRecord() + " " + type.isSealed());
    }

    public static void main(String[] args) throws Exception {
        class Local {}

        for (Class<?> type : List.of(Declarations.class, Pair.class, Local.class, int.class,
                Map.Entry[].class, new Object() {}.getClass())) {
            nesting(type);
        }
        Runnable lambda = () -> {};
        System.out.println(lambda.getClass().getNestHost() + " " + lambda.getClass().isSynthetic());
        System.out.println(Declarations.class.getDeclaredClasses().length + " "
                + Pair.class.getNestMembers().length + " " + Thread.class.getMethod("yield"));
        System.out.println(Base.class.toGenericString() + " " + Base.class.getGenericSuperclass());
        System.out.println(Base.class.getDeclaredField("items").getGenericType());
        Method first = Base.class.getDeclaredMethod("first", int.class);
        System.out.println(first.toGenericString() + Arrays.toString(first.getParameters()));
        for (RecordComponent part : Pair.class.getRecordComponents()) {
            System.out.println(part + " " + part.getGenericType() + " "
                    + part.getAccessor().invoke(new Pair<>("a", 1)) + " "
                    + part.isAnnotationPresent(Note.class));
        }
        System.out.println(Pair.class.getDeclaredConstructors()[0].getParameters()[1].getName());
        annotations(first);
        ClassValue<String> names = new ClassValue<>() {
            @Override
            protected String computeValue(Class<?> type) {
                System.out.println("computed");
                return type.getName();
            }
        };
        System.out.println(names.get(int.class) + names.get(List.class) + names.get(int.class));
        names.remove(int.class);
        System.out.println(names.get(int.class) + names.get(List.class));
    }

    static void annotations(Method first) throws Exception {
        Note inherited = Derived.class.getAnnotation(Note.class);
        Note plain = Base.class.getDeclaredField("items").getAnnotation(Note.class);
        System.out.println(inherited.value() + " " + (int) plain.value().charAt(2) + " "
                + Arrays.toString(plain.sizes()) + " " + plain.unit() + " " + plain.type());
        System.out.println(((Note) first.getParameterAnnotations()[0][0]).weight());
        System.out.println(inherited.equals(plain) + " " + plain.annotationType() + " "
                + (inherited == Base.class.getAnnotation(Note.class)));
        System.out.println(Note.class.getAnnotation(Inherited.class));
    }
}
