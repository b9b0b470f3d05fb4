package jdk.internal.loader;

import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URL;
import java.net.URLConnection;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import sun.net.www.ParseUtil;

/** Resources and their URLs. The second of the name a.txt seems to be /class-path/1/a.txt. */
public final class Resources {
    public static final String JAVA_HOME = "/java.home/";
    public static final String CLASS_PATH = "/class-path/";

    private Resources() {}

    /** A file below one of those two folders, or null. */
    public static byte[] at(String path) {
        if (path.startsWith(JAVA_HOME)) {
            return Stored.first(path.substring(1));
        }
        int slash = path.indexOf('/', CLASS_PATH.length());
        byte[][] all = Stored.all(path.substring(slash + 1));
        for (int i = 0; i < all.length; i++) {
            if (path.startsWith(CLASS_PATH + i + "/")) {
                return all[i];
            }
        }
        Machine.unsupported("a file beside a resource");
        return null;
    }

    private static List<URL> find(ClassLoader loader, String name) throws IOException {
        List<URL> all = new ArrayList<>();
        if (name.endsWith(".class")) {
            Class<?> type = Stored.find(name.replace(".class", "").replace('/', '.'), loader);
            boolean isHere = type != null && type.getModule().isNamed()
                    && (type.getClassLoader() == null) == (loader == Stored.bootLoader())
                    && loader != ClassLoaders.appClassLoader();
            URL inModule = isHere ? inModule(type.getModule().getName(), name) : null;
            if (inModule != null) {
                all.add(inModule);
            }
        }
        int count = loader == ClassLoaders.appClassLoader() ? countOnClassPath(name) : 0;
        for (int i = 0; i < count; i++) {
            all.add(new URL("file", "", CLASS_PATH + i + "/" + ParseUtil.encodePath(name, false)));
        }
        return all;
    }

    private static int countOnClassPath(String name) {
        int count = name.endsWith("/") ? 0 : Stored.all(name).length;
        boolean isRoundabout = name.isEmpty() || ("/" + name + "/").contains("./");
        if (count == 0 && (isRoundabout
                || Stored.first(name.endsWith("/") ? name : name + "/") != null)) {
            Machine.unsupported("a resource that is a folder, or whose name has a step of dots");
        }
        return count;
    }

    private static URL inModule(String module, String name) throws IOException {
        String path = module + "/" + name;
        return Stored.first("jrt:" + path) == null ? null : new URL("jrt", "", "/" + path);
    }

    /** Where each of the loaders that are built in looks. */
    @Patch("jdk.internal.loader.BuiltinClassLoader")
    static final class FindingPatch {
        @Replace
        static Enumeration<URL> findResources(ClassLoader self, String name) throws IOException {
            return Collections.enumeration(find(self, name));
        }

        @Replace
        static URL findResource(ClassLoader self, String name) throws IOException {
            List<URL> all = find(self, name);
            return all.isEmpty() ? null : all.get(0);
        }

        @Replace
        static URL findResource(ClassLoader self, String module, String name) throws IOException {
            return module == null ? findResource(self, name) : inModule(module, name);
        }

        @Replace
        static InputStream findResourceAsStream(ClassLoader self, String module, String name)
                throws IOException {
            URL url = findResource(self, module, name);
            return url == null ? null : url.openStream();
        }
    }

    private static final class Origin {
        static final ProtectionDomain DOMAIN;

        static {
            try {
                CodeSource source =
                        new CodeSource(new URL("file", "", CLASS_PATH + "0/"), (CodeSigner[]) null);
                DOMAIN = new ProtectionDomain(source, null, ClassLoaders.appClassLoader(), null);
            } catch (IOException impossible) {
                throw new InternalError(impossible);
            }
        }
    }

    /** The whole class path seems to be one folder. */
    @Patch("java.lang.Class")
    static final class OriginPatch {
        native ProtectionDomain originalGetProtectionDomain();

        @Replace
        ProtectionDomain getProtectionDomain() {
            return ClassPatch.of((Class<?>) (Object) this).isUsers
                    ? Origin.DOMAIN : originalGetProtectionDomain();
        }
    }

    /** What opens a module's file. */
    @Patch("sun.net.www.protocol.jrt.Handler")
    static final class ImagePatch {
        @Replace
        URLConnection openConnection(URL url) {
            return new Connection(url, Stored.first("jrt:" + url.getPath().substring(1)));
        }
    }

    /** What opens a file. */
    @Patch("sun.net.www.protocol.file.Handler")
    static final class HandlerPatch {
        native URLConnection originalOpenConnection(URL url, Proxy proxy);

        @Replace
        URLConnection openConnection(URL url) {
            return url.getPath().startsWith(CLASS_PATH)
                    ? new Connection(url, at(ParseUtil.decode(url.getPath())))
                    : originalOpenConnection(url, null);
        }
    }

    private static final class Connection extends URLConnection {
        private final byte[] bytes;

        Connection(URL url, byte[] bytes) {
            super(url);
            this.bytes = bytes;
        }

        @Override
        public void connect() throws IOException {
            if (bytes == null) {
                throw new FileNotFoundException(url.toString());
            }
        }

        /** The copy keeps the resource from a stream to which this one is transferred. */
        @Override
        public InputStream getInputStream() throws IOException {
            connect();
            return new ByteArrayInputStream(bytes.clone());
        }

        @Override
        public long getContentLengthLong() {
            return bytes == null ? -1 : bytes.length;
        }
    }
}
