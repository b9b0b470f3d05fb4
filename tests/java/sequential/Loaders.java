import java.util.List;

/** Class loaders, modules and packages. */
public class Loaders {
    static class Delegating extends ClassLoader {
        int asked;

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            asked++;
            throw new ClassNotFoundException("not here: " + name);
        }
    }

    static void load(ClassLoader loader, String name) {
        try {
            System.out.println(loader.loadClass(name));
        } catch (ClassNotFoundException missing) {
            System.out.println(missing);
        }
    }

    public static void main(String[] args) {
        ClassLoader system = ClassLoader.getSystemClassLoader();
        System.out.println(system == Loaders.class.getClassLoader());
        System.out.println(system == Loaders[].class.getClassLoader());
        System.out.println(system == Thread.currentThread().getContextClassLoader());
        System.out.println(system.getName() + " " + system.getParent().getName());
        System.out.println(system.getParent().getParent() + " " + String.class.getClassLoader());
        Delegating delegating = new Delegating();
        for (ClassLoader loader : List.of(system, system.getParent(), delegating)) {
            load(loader, "java.util.List");
            load(loader, "Loaders$Delegating");
            load(loader, "no.Such");
        }
        System.out.println(delegating.asked);
        Module base = int.class.getModule();
        Module mine = Loaders.class.getModule();
        System.out.println(base + " " + mine.isNamed() + " " + base.isOpen("java.lang", mine));
        System.out.println(base.isExported("java.util") + " " + base.isExported("sun.nio.ch"));
        System.out.println(List.class.getPackage() + " " + Loaders.class.getPackage().getName());
    }
}
