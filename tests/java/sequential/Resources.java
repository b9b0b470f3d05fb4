import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Path;
import java.util.Collections;
import java.util.ListResourceBundle;
import java.util.MissingResourceException;
import java.util.ResourceBundle;
import java.util.ServiceLoader;

/** Resources, bundles, services and paths. */
public class Resources {
    public static class Words extends ListResourceBundle {
        @Override
        protected Object[][] getContents() {
            return new Object[][] {{"greeting", "hello"}};
        }
    }

    static void show(InputStream stream) throws IOException {
        System.out.println(stream == null ? "none" : stream.read() + " " + stream.read());
    }

    public static void main(String[] args) throws Exception {
        ClassLoader loader = Resources.class.getClassLoader();
        show(loader.getResourceAsStream("Resources.class"));
        show(loader.getResourceAsStream("no/such.txt"));
        show(loader.getParent().getResourceAsStream("Resources.class"));
        show(Object.class.getResourceAsStream("Object.class"));
        show(loader.getResourceAsStream("java/lang/uniName.dat"));
        URL url = Resources.class.getResource("/Resources.class");
        show(url.toURI().toURL().openStream());
        System.out.println(Collections.list(loader.getResources("java/util/List.class")));
        System.out.println(ResourceBundle.getBundle("Resources$Words").getString("greeting"));
        try {
            ResourceBundle.getBundle("no.such");
        } catch (MissingResourceException missing) {
            System.out.println(missing.getClassName());
        }
        System.out.println(ServiceLoader.load(Runnable.class).findFirst());
        Module sql = java.sql.Date.class.getModule();
        System.out.println(sql + " " + sql.getClassLoader().getName() + sql.isExported("java.sql"));
        System.out.println(new File("a//b/", "c.txt").getParent() + new File("a").isAbsolute());
        System.out.println(Path.of("a", "..", "b").resolve("c").normalize().toFile());
    }
}
