package java.lang;

import basl.model.Before;
import basl.model.From;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import jdk.internal.loader.ClassLoaders;
import jdk.internal.loader.Stored;
import jdk.internal.module.ModuleLoaderMap;

/** The JDK's modules, and the unnamed one of the class path. No module system is started. */
public final class Modules {
    private static final Module BASE = ModulePatch.named("java.base", null);

    private Modules() {}

    /** In the order of the JDK's release file. */
    private static final class All {
        static final String[] NAMES = Stored.text("java.home/release")
                .split("MODULES=\"")[1].split("\"")[0].split(" ");
        static final Module[] MODULES = new Module[NAMES.length];

        static {
            for (int i = 0; i < NAMES.length; i++) {
                String name = NAMES[i];
                ClassLoader loader = ModuleLoaderMap.bootModules().contains(name) ? null
                        : ModuleLoaderMap.platformModules().contains(name)
                        ? ClassLoaders.platformClassLoader() : ClassLoaders.appClassLoader();
                MODULES[i] = name.equals("java.base") ? BASE : ModulePatch.named(name, loader);
            }
        }
    }

    public static Module of(Class<?> type) {
        if (type.isArray()) {
            return of(type.getComponentType());
        }
        if (ClassPatch.of(type).isUsers) {
            return ClassLoaders.appClassLoader().getUnnamedModule();
        }
        int place = ((MemberPatch) (Object) type).modulePlace;
        return place == 0 ? BASE : All.MODULES[place - 1];
    }

    /** The manifests of jars are not read. */
    @From("program")
    @Patch("java.lang.Package")
    static final class PackagePatch {
        @Before({"getImplementationTitle", "getImplementationVendor", "getImplementationVersion",
            "getSpecificationTitle", "getSpecificationVendor", "getSpecificationVersion",
            "isCompatibleWith", "isSealed"})
        static void describe() {
            Machine.doubt("a package was taken to have no manifest; use a constant instead");
        }
    }

    /** A class, as a member of its module. */
    @Patch("java.lang.Class")
    static final class MemberPatch {
        /** From one, or zero for java.base. The linker fills it in. */
        int modulePlace;

        @Replace
        static Module getModule(Class<?> self) {
            return of(self);
        }

        @Replace({"getClassLoader", "getClassLoader0"})
        static ClassLoader loader(Class<?> self) {
            return of(self).getClassLoader();
        }

        @Replace
        static Package getPackage(Class<?> self) {
            ClassLoader loader = loader(self);
            return (loader == null ? Stored.bootLoader() : loader).definePackage(self);
        }
    }
}
