package theatre;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Who has which seat. Each call of the map is safe for threads, but reserve makes two. */
public final class Seats {
    private final Map<Integer, String> guests = new ConcurrentHashMap<>();

    public boolean reserve(int seat, String guest) {
        if (guests.containsKey(seat)) {
            return false;
        }
        guests.put(seat, guest);
        return true;
    }

    public int taken() {
        return guests.size();
    }
}
