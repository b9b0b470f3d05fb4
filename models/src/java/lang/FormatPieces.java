package java.lang;

/** A formatted text, in the pieces in which the JDK writes it: each literal and each specifier. */
public final class FormatPieces {
    public String text;
    public int blanksBefore;
    public int blanksAfter;

    private final String source;
    private final Object[] arguments;
    private int done;
    private int taken;
    private int index = -1;

    public FormatPieces(String source, Object[] arguments) {
        this.source = source;
        this.arguments = arguments;
        // A bad specifier throws before any argument is looked at.
        for (int at = source.indexOf('%'); at >= 0; ) {
            at = source.indexOf('%', new Format(source, at).end());
        }
    }

    static String join(String source, Object[] arguments) {
        StringBuilder whole = new StringBuilder();
        for (FormatPieces piece = new FormatPieces(source, arguments); piece.advance(); ) {
            whole.append(" ".repeat(piece.blanksBefore)).append(piece.text);
            whole.append(" ".repeat(piece.blanksAfter));
        }
        return whole.toString();
    }

    /** Makes the next piece, if there is one. */
    public boolean advance() {
        int from = done;
        if (from == source.length()) {
            return false;
        }
        blanksBefore = 0;
        blanksAfter = 0;
        int at = source.indexOf('%', from);
        if (at == from) {
            render(new Format(source, at));
        } else {
            done = at < 0 ? source.length() : at;
            text = source.substring(from, done);
        }
        return true;
    }

    private void render(Format format) {
        done = format.end();
        if (format.takesArgument()) {
            index = format.takesNext() ? taken++ : format.namedIndex(index);
        }
        text = format.text(arguments, index);
        if (format.has('-')) {
            blanksAfter = format.blanks(text);
        } else {
            blanksBefore = format.blanks(text);
        }
    }
}
