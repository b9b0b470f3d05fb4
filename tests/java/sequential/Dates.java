import java.text.SimpleDateFormat;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.Date;
import java.util.Locale;
import java.util.TimeZone;

/** Calendars and the zones of the JDK's database. */
public class Dates {
    public static void main(String[] args) throws Exception {
        SimpleDateFormat format = new SimpleDateFormat("EEE d MMM yyyy HH:mm");
        format.setTimeZone(TimeZone.getTimeZone("Europe/Paris"));
        System.out.println(format.format(new Date(1_000_000_000_000L)));
        Calendar calendar = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"), Locale.US);
        calendar.setTime(format.parse("Sun 9 Sep 2001 03:46"));
        System.out.println(calendar.get(Calendar.HOUR_OF_DAY) + " " + calendar.getFirstDayOfWeek());
        System.out.println(Instant.EPOCH.atZone(ZoneId.of("America/New_York")));
    }
}
