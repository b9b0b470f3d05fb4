package java.util;

import basl.model.From;
import basl.model.Linked;
import basl.model.Patch;
import basl.model.Replace;
import jdk.internal.loader.ClassLoaders;
import jdk.internal.loader.Stored;
import jdk.internal.module.ServicesCatalog;

/** The providers that the JDK's modules declare. */
@Patch("java.util.ServiceLoader$ModuleServicesLookupIterator")
final class ServicesPatch {
    private LoaderPatch this$0;

    @Replace
    Iterator<?> iteratorFor(ClassLoader loader) {
        List<Object> all = new ArrayList<>();
        for (String name : Linked.providers(ClassPatch.of(this$0.service).number)) {
            Module module = Stored.find(name, ClassLoaders.appClassLoader()).getModule();
            if (module.getClassLoader() == loader) {
                all.add(new ServicesCatalog.ServiceProvider(module, name));
            }
        }
        return all.iterator();
    }

    /** What is sought. */
    @Patch("java.util.ServiceLoader")
    static final class LoaderPatch {
        private Class<?> service;

        /** No module is automatic, so its description need not be read. */
        @Replace
        boolean inExplicitModule(Class<?> provider) {
            return provider.getModule().isNamed();
        }
    }

    /** A bundle is cached under two modules, whose hashes make no difference. */
    @From("java.util.ResourceBundle$CacheKey")
    @Patch("java.lang.Object")
    static final class BundleKeyPatch {
        @Replace("hashCode")
        static int hash(Object key) {
            return key instanceof Module ? 0 : key.hashCode();
        }
    }
}
