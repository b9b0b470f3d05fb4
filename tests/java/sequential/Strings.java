import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.StringTokenizer;

/** The methods of String. */
public class Strings {
    static void split(String text, String regex, int limit) {
        String[] parts = text.split(regex, limit);
        show(parts.length, String.join("/", parts));
    }

    public static void main(String[] args) {
        String text = "Hello, wide World";
        show(text.length(), text.charAt(4), text.indexOf('o'), text.indexOf('o', 5),
                text.indexOf("wide"), text.indexOf("", 99), text.lastIndexOf('l'),
                text.lastIndexOf("l", 9), text.contains("o, w"), text.startsWith("ell", 1),
                text.endsWith("World"), text.hashCode(), text.isEmpty());
        show(text.substring(7), text.substring(2, 4), text.subSequence(3, 3), text.toUpperCase(),
                text.toLowerCase(Locale.ROOT), text.replace('l', 'L'), text.replace("l", ""),
                "ab".replace("", "-"), "aaa".replace("aa", "b"), text.concat("!"), "ab".repeat(3));
        show(text.compareTo("Help"), "a".compareTo("abc"), text.compareToIgnoreCase("HELLO"),
                "Stra\u00dfe".toUpperCase(), "\u00e9".equalsIgnoreCase("\u00c9"),
                "a".equalsIgnoreCase(null),
                text.regionMatches(true, 12, "WORLD", 0, 5), text.contentEquals(text),
                String.CASE_INSENSITIVE_ORDER.compare("a", "B"));
        show(" \ta b\n".trim(), " a ".strip(), " a ".stripLeading(), " a ".stripTrailing(),
                " \n".isBlank(), "a\n b".indent(2), "a\n\nb\r\nc\n".lines().toList(),
                text.chars().filter(Character::isUpperCase).sum(), text.transform(String::length));
        char[] characters = text.toCharArray();
        String copied = new String(characters, 7, 4);
        characters[7] = '?';
        byte[] bytes = copied.getBytes(StandardCharsets.UTF_8);
        show(copied, String.valueOf(characters), Arrays.toString(bytes), new String(bytes),
                String.join("-", List.of("a", "b")), String.valueOf((Object) null));
        String astral = "a\ud83d\ude00";
        show(astral.length(), astral.codePointAt(1), astral.codePointCount(0, 3),
                astral.indexOf(0x1F600), astral.codePoints().count());
        split(",a,,b,,", ",", 0);
        split(",a,,b,,", ",", -1);
        split("a,b,c", ",", 2);
        split("  one two\tthree ", "\\s+", 0);
        split("a.b|c", "[.|]", 0);
        split("abc", "", 0);
        split("", ",", 0);
        split("a , b;c", "\\s*,\\s*|;", 0);
        show("2024-01".matches("\\d{4}-\\d\\d"), "ab".matches("a"), text.replaceAll("[^a-z]", ""),
                text.replaceFirst("l+", "_"), "  x ".replaceAll("^ +| +$", ""));
        explain(() -> text.charAt(17));
        explain(() -> text.substring(5, 2));
        explain(() -> text.repeat(-1));
        StringTokenizer tokens = new StringTokenizer("to be,or", " ,");
        StringJoiner joiner = new StringJoiner(", ", "<", ">").setEmptyValue("none");
        show(joiner, tokens.countTokens());
        while (tokens.hasMoreTokens()) {
            joiner.add(tokens.nextToken());
        }
        show(joiner, joiner.length());
    }

    static void show(Object... values) {
        for (Object value : values) {
            System.out.print(value + " | ");
        }
        System.out.println();
    }

    static void explain(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (RuntimeException thrown) {
            System.out.println(thrown);
        }
    }
}
