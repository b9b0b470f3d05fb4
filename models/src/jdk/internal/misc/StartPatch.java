package jdk.internal.misc;

import basl.model.Getter;
import basl.model.Patch;
import basl.model.Replace;
import jdk.internal.access.JavaLangAccess;

/** What the virtual machine has set up before it calls main. */
@Patch("jdk.internal.misc.VM")
final class StartPatch {
    private static final int BOOTED = 4;

    @Replace("<clinit>")
    static void initialise() {}

    @Getter
    static int initLevel() {
        return BOOTED;
    }

    @Replace
    static boolean isSupportedModuleDescriptorVersion(int major, int minor) {
        return true;
    }

    @Replace
    static String getSavedProperty(String key) {
        return Settings.atStart(key);
    }

    @Replace
    static long getNanoTimeAdjustment(long seconds) {
        return Clock.nanosSince(seconds);
    }

    /** There is no archive of classes. */
    @Patch("jdk.internal.misc.CDS")
    static final class ArchivePatch {
        @Replace("<clinit>")
        static void initialise() {}

        @Replace
        static void initializeFromArchive(Class<?> type) {}

        @Replace
        static long getRandomSeedForDumping() {
            return 0;
        }
    }

    /** The JDK's preview features are off. */
    @Patch("jdk.internal.misc.PreviewFeatures")
    static final class PreviewPatch {
        @Replace
        static boolean isPreviewEnabled() {
            return false;
        }
    }

    /** The packages find each other's internals here. */
    @Patch("jdk.internal.access.SharedSecrets")
    static final class SecretsPatch {
        static JavaLangAccess javaLangAccess;

        @Replace("<clinit>")
        static void initialise() {}

        @Replace
        static void ensureClassInitialized(Class<?> type) {
            ClassPatch.of(type).initialise();
        }

        @Replace
        static JavaLangAccess getJavaLangAccess() {
            return Language.ACCESS;
        }
    }

    private static final class Language {
        static final JavaLangAccess ACCESS;

        static {
            SystemPatch.setJavaLangAccess();
            ACCESS = SecretsPatch.javaLangAccess;
        }
    }

    /** There is no security manager, so every action is allowed. */
    @Patch("java.security.AccessController")
    static final class PrivilegePatch {
        @Replace({"getStackAccessControlContext", "getInheritedAccessControlContext"})
        static Object noContext() {
            return null;
        }

        @Replace
        static void ensureMaterializedForStackWalk(Object kept) {}

        @Replace
        static Object getProtectionDomain(Class<?> caller) {
            return null;
        }
    }
}
