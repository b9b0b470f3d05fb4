// --check generic
public class Generic {
    interface Sink<T> {
        void put(T item);
    }

    static class Box implements Sink<String> {
        public void put(String item) {}

        public void put(Integer other) {}
    }

    public static void main(String[] args) {
        Box box = new Box();
        Sink<String> sink = box;
        sink.put("a");
        box.put(1);
        box.put("b"); // violation
    }
}
