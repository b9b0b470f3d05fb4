import java.text.DecimalFormat;
import java.text.MessageFormat;
import java.text.NumberFormat;
import java.util.Locale;

/** Numbers as the JDK's locale data has them. */
public class Locales {
    public static void main(String[] args) {
        System.out.println(new DecimalFormat("#,##0.00").format(1234.567));
        System.out.println(NumberFormat.getInstance(Locale.GERMANY).format(1234.5));
        System.out.println(String.format(Locale.GERMANY, "%,.2f", 1234.5));
        System.out.println(MessageFormat.format("{0} of {1}", 1000, "them"));
    }
}
