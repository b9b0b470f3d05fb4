package java.lang;

import basl.model.Machine;

/**
 * The regular expressions that String's methods are usually given: alternatives of anchors and
 * greedily repeated characters or classes, without groups.
 */
final class Regex {
    private static final int NO_MATCH = -1;

    private final String source;
    private int at;
    private final Step[] alternatives;
    /** Where the last match began and ended. */
    private int begin;
    private int end;

    /** An anchor, or a set of characters with how often one of them occurs. */
    private static final class Step {
        char anchor;
        /** Pairs of first and last characters. */
        String ranges = "";
        boolean isNegated;
        int least = 1;
        int most = 1;
        Step next;

        boolean accepts(char c) {
            boolean isListed = false;
            for (int i = 0; i < ranges.length(); i += 2) {
                isListed |= c >= ranges.charAt(i) && c <= ranges.charAt(i + 1);
            }
            require(!Character.isSurrogate(c) || !isListed && !isNegated);
            return isListed != isNegated;
        }
    }

    Regex(String source) {
        this.source = source;
        Step[] found = new Step[source.length() + 1];
        int count = 0;
        do {
            found[count++] = takeSequence();
        } while (takes("|"));
        alternatives = new Step[count];
        for (int i = 0; i < count; i++) {
            alternatives[i] = found[i];
        }
    }

    private static void require(boolean isKnown) {
        if (!isKnown) {
            Machine.unsupported("a regular expression beyond classes, repetition and choice");
        }
    }

    private boolean takes(String expected) {
        boolean isThere = source.startsWith(expected, at);
        at += isThere ? expected.length() : 0;
        return isThere;
    }

    private char take() {
        require(at < source.length());
        return source.charAt(at++);
    }

    private Step takeSequence() {
        if (at == source.length() || source.charAt(at) == '|') {
            return null;
        }
        Step step = new Step();
        if (takes("^") || takes("$")) {
            step.anchor = source.charAt(at - 1);
        } else {
            takeSet(step);
            takeRepetition(step);
        }
        step.next = takeSequence();
        return step;
    }

    private void takeSet(Step step) {
        if (takes(".")) {
            step.isNegated = true;
            step.ranges = "\n\n\r\r\205\205" + (char) 0x2028 + (char) 0x2029;
        } else if (takes("[")) {
            step.isNegated = takes("^");
            do {
                step.ranges += takeRange();
            } while (!takes("]"));
        } else if (takes("\\D") || takes("\\S") || takes("\\W")) {
            step.isNegated = true;
            step.ranges = escaped(Character.toLowerCase(source.charAt(at - 1)));
        } else {
            step.ranges = takeMember("(){*+?");
        }
    }

    private String takeRange() {
        require(!takes("&&"));
        String first = takeMember("[]");
        if (source.startsWith("-]", at) || !takes("-")) {
            return first;
        }
        String last = takeMember("[]");
        require(isSingle(first) && isSingle(last) && first.charAt(0) <= last.charAt(0));
        return "" + first.charAt(0) + last.charAt(0);
    }

    private static boolean isSingle(String ranges) {
        return ranges.length() == 2 && ranges.charAt(0) == ranges.charAt(1);
    }

    private String takeMember(String special) {
        char c = take();
        require(special.indexOf(c) < 0);
        return c == '\\' ? escaped(take()) : "" + c + c;
    }

    private static String escaped(char c) {
        return switch (c) {
            case 'd' -> "09";
            case 's' -> "\t\r  ";
            case 'w' -> "azAZ09__";
            case 't' -> "\t\t";
            case 'n' -> "\n\n";
            case 'r' -> "\r\r";
            default -> {
                require(!Character.isLetterOrDigit(c));
                yield "" + c + c;
            }
        };
    }

    private void takeRepetition(Step step) {
        if (takes("*") || takes("+")) {
            step.least = source.charAt(at - 1) == '*' ? 0 : 1;
            step.most = Integer.MAX_VALUE;
        } else if (takes("?")) {
            step.least = 0;
        } else if (takes("{")) {
            step.least = takeCount(NO_MATCH);
            step.most = takes(",") ? takeCount(Integer.MAX_VALUE) : step.least;
            require(takes("}") && step.least >= 0 && step.least <= step.most);
        }
    }

    private int takeCount(int otherwise) {
        int first = at;
        int count = 0;
        while (at < source.length() && Character.isDigit(source.charAt(at))) {
            count = count * 10 + take() - '0';
        }
        require(at - first < 10);
        return at == first ? otherwise : count;
    }

    /** Where a match of the steps that begins at an index ends. */
    private static int match(Step step, String text, int from, boolean mustReachEnd) {
        if (step == null) {
            return mustReachEnd && from < text.length() ? NO_MATCH : from;
        }
        if (step.anchor != 0) {
            boolean holds = step.anchor == '^' ? from == 0 : isAtLastLineEnd(text, from);
            return holds ? match(step.next, text, from, mustReachEnd) : NO_MATCH;
        }
        int count = 0;
        while (count < step.most && from + count < text.length()
                && step.accepts(text.charAt(from + count))) {
            count++;
        }
        int stop = NO_MATCH;
        while (stop == NO_MATCH && count >= step.least) {
            stop = match(step.next, text, from + count, mustReachEnd);
            count--;
        }
        return stop;
    }

    private static boolean isAtLastLineEnd(String text, int index) {
        int left = text.length() - index;
        if (left != 1) {
            return left == 0 || left == 2 && text.endsWith("\r\n");
        }
        char c = text.charAt(index);
        return c == '\n' && !text.endsWith("\r\n")
                || c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029;
    }

    private boolean matchesAt(String text, int from, boolean mustReachEnd) {
        for (Step first : alternatives) {
            end = match(first, text, from, mustReachEnd);
            if (end != NO_MATCH) {
                begin = from;
                return true;
            }
        }
        return false;
    }

    private boolean find(String text, boolean isFirst) {
        for (int from = isFirst ? 0 : Math.max(end, begin + 1); from <= text.length(); from++) {
            if (matchesAt(text, from, false)) {
                return true;
            }
        }
        return false;
    }

    boolean matches(String text) {
        return matchesAt(text, 0, true);
    }

    String replace(String text, String replacement, boolean isAll) {
        if (!find(text, true)) {
            return text;
        }
        require(replacement.indexOf('$') < 0 && replacement.indexOf('\\') < 0);
        StringBuilder result = new StringBuilder();
        int done = 0;
        do {
            result.append(text.substring(done, begin)).append(replacement);
            done = end;
        } while (isAll && find(text, false));
        return result.append(text.substring(done)).toString();
    }

    String[] split(String text, int limit) {
        String[] parts = new String[text.length() + 2];
        int count = 0;
        int done = 0;
        boolean isFound = find(text, true);
        while (isFound && (limit <= 0 || count < limit - 1)) {
            // An empty match at the very beginning separates nothing.
            if (end > 0) {
                parts[count++] = text.substring(done, begin);
                done = end;
            }
            isFound = find(text, false);
        }
        parts[count++] = text.substring(done);
        while (limit == 0 && done > 0 && count > 0 && parts[count - 1].isEmpty()) {
            count--;
        }
        String[] kept = new String[count];
        for (int i = 0; i < count; i++) {
            kept[i] = parts[i];
        }
        return kept;
    }
}
