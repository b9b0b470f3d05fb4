package java.lang;

import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.lang.module.ModuleDescriptor;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Set;
import jdk.internal.loader.Stored;

/** What a module lets others do. The JDK's modules ask nothing of each other that is forbidden. */
@Patch("java.lang.Module")
final class ModulePatch {
    private String name;

    ModulePatch(ClassLoader loader) {}

    static Module named(String name, ClassLoader loader) {
        ModulePatch module = new ModulePatch(loader);
        module.name = name;
        return (Module) (Object) module;
    }

    @Replace("<clinit>")
    static void initialise() {}

    /** A null module stands for all. */
    @Replace
    boolean implIsExportedOrOpen(String pack, Module other, boolean needsOpen) {
        if (name == null || other != null && other.isNamed()) {
            return true;
        }
        if (name.equals("jdk.unsupported") || pack.equals("sun.misc")) {
            return pack.equals("sun.misc") || pack.equals("sun.reflect")
                    || !needsOpen && pack.equals("com.sun.nio.file");
        }
        boolean isCommon = name.equals("java.base") && pack.startsWith("java.");
        return !needsOpen && (isCommon || Stored.first("exports:" + name + "/" + pack) != null);
    }

    @Replace
    boolean canRead(Module other) {
        return other.isNamed() || name == null;
    }

    @Replace
    boolean canUse(Class<?> service) {
        Objects.requireNonNull(service);
        return true;
    }

    /** Only the JDK's modules could be changed, and only by themselves. */
    @Replace
    void implAddExportsOrOpens(String pack, Module other, boolean opens, boolean tellsMachine) {}

    @Replace
    void implAddReads(Module other, boolean tellsMachine) {}

    @Replace
    ModuleDescriptor getDescriptor() {
        return name == null ? null : ModuleDescriptor.read(
                ByteBuffer.wrap(Stored.first("jrt:" + name + "/module-info.class")));
    }

    @Replace
    Set<String> getPackages() {
        if (name == null) {
            Machine.unsupported("the packages that have been loaded");
        }
        return getDescriptor().packages();
    }

    @Replace
    ModuleLayer getLayer() {
        return name == null ? null : ModuleLayer.boot();
    }

    /** There are no layers. */
    @Patch("java.lang.ModuleLayer")
    static final class LayerPatch {
        @Replace({"boot", "empty"})
        static ModuleLayer any() {
            Machine.unsupported("a layer of modules");
            return null;
        }
    }
}
