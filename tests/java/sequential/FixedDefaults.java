import java.util.Locale;

/** The default charset and locale are fixed before main. */
public class FixedDefaults {
    public static void main(String[] args) {
        System.setProperty("file.encoding", "UTF-16BE");
        System.setProperty("user.language", "tlh");
        System.out.println("a".getBytes().length);
        System.out.println(Locale.getDefault().getLanguage().equals("tlh"));
    }
}
