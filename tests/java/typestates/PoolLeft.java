// --check pool_left
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class PoolLeft {
    public static void main(String[] args) {
        ExecutorService first = Executors.newFixedThreadPool(1);
        ExecutorService second = Executors.newFixedThreadPool(1); // violation
        first.shutdown();
    }
}
