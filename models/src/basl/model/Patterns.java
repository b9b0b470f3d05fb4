package basl.model;

/** Whether a value fits a constant label in a switch over patterns. */
final class Patterns {
    private Patterns() {}

    static boolean isNumber(Object value, int label) {
        return value instanceof Number number && number.intValue() == label
                || value instanceof Character character && character == label;
    }

    static boolean isText(Object value, String label) {
        return label.equals(value);
    }

    static boolean isNamed(Object constant, String label) {
        return ((Enum<?>) constant).name().equals(label);
    }
}
