/** StringBuilder and StringBuffer. */
public class StringBuilders {
    public static void main(String[] args) {
        StringBuilder builder = new StringBuilder();
        builder.append(1).append('c').append(2L).append(true).append(1.5f).append(2.5)
                .append((Object) null).append((String) null).append(new char[] {'x', 'y'})
                .append("abcdef", 1, 3);
        show(builder, builder.length(), builder.capacity(), builder.indexOf("null"),
                builder.lastIndexOf("null"), builder.charAt(1), builder.substring(3, 7));
        show(builder.insert(0, "front").insert(2, 9).insert(builder.length(), '!').toString(),
                builder.delete(8, 20).toString(), builder.deleteCharAt(0).toString(),
                builder.replace(1, 3, "longer").toString(), builder.delete(12, 99).toString(),
                builder.reverse().toString(), builder.append(builder).toString());
        String before = builder.toString();
        builder.setCharAt(0, '#');
        builder.setLength(2);
        builder.setLength(3);
        show(before, (int) builder.charAt(2), builder.isEmpty(), builder.chars().sum(),
                builder.compareTo(new StringBuilder("#")),
                builder.equals(new StringBuilder(builder)));
        show(new StringBuilder("a").appendCodePoint(0x1F600).reverse().codePointAt(0));
        attempt(() -> builder.charAt(3));
        attempt(() -> builder.insert(4, "x"));
        attempt(() -> builder.deleteCharAt(3));
        attempt(() -> builder.delete(2, 1));
        attempt(() -> builder.setLength(-1));
        attempt(() -> new StringBuilder(-1));
        StringBuffer buffer = new StringBuffer("buffer");
        buffer.append(7).insert(0, 'a').reverse().deleteCharAt(1).setCharAt(0, '8');
        show(buffer, buffer.length(), buffer.indexOf("f"), buffer.substring(2), new String(buffer));
    }

    static void show(Object... values) {
        for (Object value : values) {
            System.out.print(value + " | ");
        }
        System.out.println();
    }

    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (RuntimeException thrown) {
            System.out.println(thrown.getClass().getName());
        }
    }
}
