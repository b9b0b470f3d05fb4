// unknown: a regular expression
/** Groups are beyond the matcher of String. */
public class RegexGroup {
    public static void main(String[] args) {
        assert "abab".matches("(ab)+");
    }
}
