/** Sellers count tickets without a lock, so some sales are lost. None is ever counted twice. */
public class Tickets {
    static int sold;

    public static void main(String[] args) {
        int sellers = args.length > 0 ? Integer.parseInt(args[0]) : 2;
        for (int seller = 1; seller <= sellers; seller++) {
            int share = 2 + seller;
            new Thread(() -> {
                for (int ticket = 0; ticket < share; ticket++) {
                    sold++;
                }
                assert sold <= sellers * (sellers + 5) / 2;
            }).start();
        }
    }
}
