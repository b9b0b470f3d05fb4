package jdk.internal.loader;

import basl.model.From;
import basl.model.Getter;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/** The three loaders that are built in. The linker has loaded whatever they are asked for. */
@Patch("jdk.internal.loader.ClassLoaders")
final class LoadersPatch {
    @Replace("<clinit>")
    static void initialise() {}

    @Replace
    static Object bootLoader() {
        return Made.BOOT;
    }

    @Replace
    static Object platformClassLoader() {
        return Made.PLATFORM;
    }

    @Replace
    static Object appClassLoader() {
        return Made.APPLICATION;
    }

    private static final class Made {
        static final Object BOOT = new BootPatch(null);
        static final Object PLATFORM = new PlatformPatch(null);
        static final Object APPLICATION = new ApplicationPatch(PLATFORM, null);
    }

    /** Stands for null. */
    @Patch("jdk.internal.loader.ClassLoaders$BootClassLoader")
    static final class BootPatch {
        BootPatch(Object path) {}
    }

    /** Has the JDK's classes that need no privileges. */
    @Patch("jdk.internal.loader.ClassLoaders$PlatformClassLoader")
    static final class PlatformPatch {
        PlatformPatch(Object parent) {}
    }

    /** Has the class path. */
    @Patch("jdk.internal.loader.ClassLoaders$AppClassLoader")
    static final class ApplicationPatch {
        ApplicationPatch(Object parent, Object path) {}
    }

    /** How each of them finds a class. */
    @Patch("jdk.internal.loader.BuiltinClassLoader")
    static final class BuiltinPatch {
        @Replace
        static Class<?> loadClassOrNull(ClassLoader self, String name, boolean resolves) {
            return Stored.find(name, self);
        }

        @Replace
        static Class<?> findClass(ClassLoader self, String module, String name) {
            return Stored.find(name, self);
        }
    }

    /** Any loader, which may delegate to these but defines nothing. */
    @Patch("java.lang.ClassLoader")
    static final class AnyPatch {
        @Getter
        static ClassLoader scl() {
            return ClassLoaders.appClassLoader();
        }

        @Replace
        static Class<?> findBootstrapClass(String name) {
            return Stored.find(name, null);
        }

        @Replace
        static Class<?> findLoadedClass0(ClassLoader self, String name) {
            return self instanceof BuiltinClassLoader ? Stored.find(name, self) : null;
        }

        /** It is for the virtual machine's messages. */
        @Replace
        static String nameAndId(ClassLoader loader) {
            return "a class loader";
        }

        @Replace
        Object preDefineClass(String name, Object domain) {
            Machine.unsupported("defining a class while the program runs");
            return null;
        }
    }

    /** No loader has native libraries. */
    @Patch("jdk.internal.loader.NativeLibraries")
    static final class LibrariesPatch {
        @Replace("<clinit>")
        static void initialise() {}

        @Replace({"jniNativeLibraries", "newInstance"})
        static Object none(ClassLoader loader) {
            return null;
        }
    }

    /** The JDK's own native libraries are what the models stand for. */
    @Patch("jdk.internal.loader.BootLoader")
    static final class BootLoaderPatch {
        @Replace
        static void setBootLoaderUnnamedModule0(Module module) {}

        @Replace
        static void loadLibrary(String name) {}
    }

    /** The counters that only tools outside the program read. */
    @Patch("jdk.internal.perf.PerfCounter")
    static final class CounterPatch {
        @Replace("<clinit>")
        static void initialise() {}

        @Replace("<init>")
        void construct(String name, int type) {}

        @Replace({"add", "set", "addElapsedTimeFrom"})
        void ignore(long value) {}
    }

    /** So nothing needs the times that a loader measures. */
    @From("java.lang.ClassLoader")
    @Patch("java.lang.System")
    static final class TimingPatch {
        @Replace
        static long nanoTime() {
            return 0;
        }
    }
}
