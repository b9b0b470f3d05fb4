// violates: race
/** Dekker's algorithm excludes under sequential consistency, but its plain fields race. */
public class Dekker {
    static class Party {
        boolean wants;
    }

    static Party favoured;
    static int inside;

    static void enter(Party self, Party other) {
        self.wants = true;
        while (other.wants) {
            if (favoured != self) {
                self.wants = false;
                while (favoured != self) {
                    Thread.onSpinWait();
                }
                self.wants = true;
            }
        }
        inside++;
        assert inside == 1;
        inside--;
        favoured = other;
        self.wants = false;
    }

    public static void main(String[] args) {
        Party left = new Party();
        Party right = new Party();
        favoured = left;
        new Thread(() -> enter(left, right)).start();
        enter(right, left);
    }
}
