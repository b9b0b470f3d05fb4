// --check shut_later
public class ShutLater {
    static class Door {
        void shut() {}
    }

    static class Gate extends Door {
        @Override
        void shut() {
            Runnable rest = super::shut;
            rest.run();
        }
    }

    public static void main(String[] args) {
        new Gate().shut();
    }
}
