public class Circular {
    static class Even {
        static int first = Odd.first - 1;
    }

    static class Odd {
        static int first = Even.first + 1;
    }

    public static void main(String[] args) {
        new Thread(() -> System.out.println(Even.first)).start();
        System.out.println(Odd.first);
    }
}
