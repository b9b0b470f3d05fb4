/** The methods of a throwable that the library calls. */
public class ThrowableOverrides {
    static class Loud extends RuntimeException {
        Loud(String message, Throwable cause, boolean keepsStackTrace) {
            super(message, cause, true, keepsStackTrace);
        }

        @Override
        public Throwable fillInStackTrace() {
            calls.append("filled ");
            return this;
        }

        @Override
        public String getMessage() {
            calls.append(super.getMessage()).append(' ');
            return "";
        }
    }

    static StringBuilder calls = new StringBuilder();

    public static void main(String[] args) {
        Loud outer = new Loud("outer", new Loud("cause", null, false), true);
        outer.addSuppressed(new Loud("suppressed", null, true));
        System.out.println(calls);
        outer.printStackTrace();
        assert calls.toString().equals("filled filled outer suppressed cause ");
    }
}
