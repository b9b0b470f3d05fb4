// --check lambda_left
public class LambdaLeft {
    interface Release {
        void release();
    }

    static int held;

    public static void main(String[] args) {
        int count = held;
        Release first = () -> held -= count;
        Release second = () -> held += count; // violation
        first.release();
    }
}
