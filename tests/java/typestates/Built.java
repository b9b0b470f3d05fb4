// --check built
public class Built {
    static class Session {
        Session() {}

        Session(String user) {}

        void logIn() {}

        void fetch() {}
    }

    static class Guest extends Session {}

    static class Admin extends Session {
        Admin() {
            super("root");
        }

        @Override
        void fetch() {
            super.fetch();
        }
    }

    public static void main(String[] args) {
        new Session("ann").fetch();
        new Admin().fetch();
        new Admin().logIn(); // violation
        Session guest = new Guest();
        guest.fetch(); // violation
        guest.logIn();
        guest.fetch();
    }
}
