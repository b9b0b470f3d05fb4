import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

/** The parameterised tests of JUnit 5. The verdict of each must be JUnit's own. */
class Rows {
    static int sum;

    enum Colour { RED, GREEN, BLUE }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void allPass(long widened) {
        assertTrue(widened > 0);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void oneFails(int size) {
        assertNotEquals(2, size);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void oneAborts(int size) {
        assumeTrue(size == 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void addUp(int part) {
        sum += part;
        assertTrue(sum <= 3);
    }

    @ParameterizedTest
    @NullAndEmptySource
    @ValueSource(strings = " ")
    void blank(String text) {
        assertTrue(text == null || text.isBlank());
    }

    @ParameterizedTest
    @NullAndEmptySource
    void nullComes(List<String> all) {
        assertEquals(0, all.size());
    }

    @ParameterizedTest
    @EnumSource(names = "BLUE", mode = EnumSource.Mode.EXCLUDE)
    void excluded(Colour colour) {
        assertNotEquals(Colour.BLUE, colour);
    }

    @ParameterizedTest
    @EnumSource(Colour.class)
    void included(Object colour) {
        assertNotEquals(Colour.BLUE, colour);
    }

    @ParameterizedTest
    @CsvSource({"1, 0x10, SECONDS, true, x, 2.5", " 2 ,1_7,SECONDS,TRUE,'x',2.5"})
    void converted(int one, long other, TimeUnit unit, boolean flag, char letter, double real) {
        assertEquals(15, other - one);
        assertTrue(unit == TimeUnit.SECONDS && flag && letter == 'x' && real == 2.5);
    }

    @ParameterizedTest
    @CsvSource(value = {"'a| b' | '' || N/A | it's | 'it''s' | ' c '"}, delimiter = '|',
        nullValues = "N/A")
    void quoted(String both, String empty, String none, String named, String inner, String twice,
            String spaced) {
        assertEquals("a| b", both);
        assertEquals("", empty);
        assertNull(none);
        assertNull(named);
        assertEquals(inner, twice);
        assertEquals(" c ", spaced);
    }

    @ParameterizedTest
    @CsvSource(useHeadersInDisplayName = true, textBlock = """
        word, length
        # No record.
        one,  3
        four, 4
        """)
    void block(String word, int length) {
        assertEquals(length, word.length());
    }

    static Stream<Arguments> made() {
        return Stream.of(arguments(Named.of("one", "a"), 1), arguments("bc", 2));
    }

    @ParameterizedTest
    @MethodSource
    void made(String word, int length) {
        assertEquals(length, word.length());
    }

    static IntStream range() {
        return IntStream.range(0, 3);
    }

    static Object[][] table() {
        return new Object[][] {{3}, {4}};
    }

    @ParameterizedTest
    @MethodSource({"range", "Rows#table"})
    void fromBoth(int number) {
        assertTrue(number < 4);
    }

    static Stream<Arguments> shared() {
        List<Integer> all = new ArrayList<>();
        return Stream.of(arguments(all, 0), arguments(all, 1));
    }

    @ParameterizedTest(name = "{index}: '{' {1}")
    @MethodSource
    void shared(List<Integer> all, int earlier) {
        assertEquals(earlier, all.size());
        all.add(earlier);
    }

    static Stream<Arguments> lazy() {
        int[] latest = {0};
        return Stream.of(1, 2).peek(row -> latest[0] = row).map(row -> arguments(row, latest));
    }

    @ParameterizedTest
    @MethodSource
    void lazy(int row, int[] latest) {
        assertEquals(row, latest[0]);
    }

    static IntStream failsToClose() {
        return IntStream.of(1).onClose(() -> assertTrue(false));
    }

    @ParameterizedTest
    @MethodSource
    void failsToClose(int row) {}

    static List<Arguments> resources() {
        StringBuilder log = new StringBuilder();
        AutoCloseable first = () -> log.append(1);
        AutoCloseable second = () -> log.append(2);
        return List.of(arguments(first, second, log, ""), arguments(null, null, log, "21"));
    }

    @ParameterizedTest
    @MethodSource("resources")
    void closes(Object first, Object second, StringBuilder log, String closed) {
        assertEquals(closed, log.toString());
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("resources")
    void leavesOpen(Object first, Object second, StringBuilder log) {
        assertEquals(0, log.length());
    }
}
