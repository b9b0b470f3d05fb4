/** Peterson's filter lock, for any number of threads and with no monitor. */
public class Filter {
    static class Cell {
        volatile int value;
    }

    final Cell[] levels;
    final Cell[] victims;
    volatile int inside;

    Filter(int threads) {
        levels = new Cell[threads];
        victims = new Cell[threads];
        for (int at = 0; at < threads; at++) {
            levels[at] = new Cell();
            victims[at] = new Cell();
        }
    }

    void lock(int me) {
        for (int level = 1; level < levels.length; level++) {
            levels[me].value = level;
            victims[level].value = me;
            for (int other = 0; other < levels.length; other++) {
                while (other != me && levels[other].value >= level && victims[level].value == me) {
                    Thread.onSpinWait();
                }
            }
        }
    }

    void work(int me) {
        while (true) {
            lock(me);
            inside++;
            assert inside == 1;
            inside--;
            levels[me].value = 0;
        }
    }

    public static void main(String[] args) {
        Filter filter = new Filter(args.length > 0 ? Integer.parseInt(args[0]) : 2);
        for (int id = 0; id < filter.levels.length; id++) {
            int me = id;
            new Thread(() -> filter.work(me)).start();
        }
    }
}
