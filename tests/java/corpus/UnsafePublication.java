// violates: race
/** An object is handed over through a plain field. */
public class UnsafePublication {
    static Settings shared;

    static class Settings {
        int size = 4;
    }

    public static void main(String[] args) {
        new Thread(() -> shared = new Settings()).start();
        Settings seen = shared;
        assert seen == null || seen.size == 4;
    }
}
