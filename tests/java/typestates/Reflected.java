// --check reflected
public class Reflected {
    static class Door {
        public void shut() {}
    }

    public static void main(String[] args) throws Exception {
        Door door = new Door();
        Door.class.getMethod("shut").invoke(door); // possible
        door.shut(); // possible
    }
}
