import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static org.junit.Assert.fail;
import static org.junit.Assume.assumeTrue;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import junit.framework.TestCase;
import org.hamcrest.CoreMatchers;
import org.hamcrest.MatcherAssert;
import org.junit.After;
import org.junit.Before;
import org.junit.BeforeClass;
import org.junit.Ignore;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.ErrorCollector;
import org.junit.rules.ExpectedException;
import org.junit.rules.TestName;
import org.junit.rules.Timeout;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** The tests of JUnit 4 and 3. The verdict of each must be JUnit's own. */
public final class Older {
    private Older() {}

    /** Its tests run for its heirs. */
    public abstract static class Base {
        static int classSetUps;
        final StringBuilder log = new StringBuilder();

        @BeforeClass
        public static void once() {
            classSetUps++;
        }

        @Before
        public void fromBase() {
            log.append("b");
        }

        @Test
        public void overridden() {
            fail();
        }

        @After
        public void lastOfAll() {
            assertEquals("b12z", log.toString());
        }
    }

    /** The methods of a test. */
    public static class Plain extends Base {
        @Before
        public void second() {
            log.append("2");
        }

        @Before
        public void first() {
            log.append("1");
        }

        @After
        public void end() {
            log.append("z");
        }

        @Override
        public void overridden() {
            assertEquals(1, classSetUps);
        }

        @Test(expected = RuntimeException.class)
        public void throwsASubclass() {
            throw new IllegalStateException();
        }

        @Test(expected = AssertionError.class)
        public void expectsAnAssertion() {
            assertEquals(1, 2);
        }

        @Test(expected = IllegalStateException.class)
        public void throwsNothing() {}

        @Test(expected = IllegalStateException.class)
        public void throwsAnother() {
            throw new IllegalArgumentException();
        }

        @Test
        public void assumesWrongly() {
            assumeTrue(false);
            fail();
        }

        @Test
        public void mismatches() {
            MatcherAssert.assertThat(1, CoreMatchers.is(2));
        }

        @Test
        @Ignore
        public void ignored() {
            fail();
        }

        @Test(timeout = 100)
        public void sleepsTooLong() throws InterruptedException {
            Thread.sleep(60_000);
        }

        @Test(timeout = 60_000)
        public void hasItsOwnThread() throws InterruptedException {
            Thread.sleep(10);
            assertEquals("Time-limited test", Thread.currentThread().getName());
        }
    }

    /** JUnit's own rules. */
    public static class Ruled {
        @Rule
        @SuppressWarnings("deprecation")
        public final ExpectedException thrown = ExpectedException.none();
        @Rule
        public final TestName name = new TestName();

        @Test
        public void getsWhatItExpects() {
            thrown.expect(IllegalStateException.class);
            thrown.expectMessage("closed");
            throw new IllegalStateException("it is closed");
        }

        @Test
        public void getsNothing() {
            thrown.expect(IllegalStateException.class);
        }

        @Test
        public void expectsNothing() {
            throw new IllegalStateException();
        }

        @Test
        public void knowsItsName() {
            assertEquals("knowsItsName", name.getMethodName());
        }
    }

    /** A rule that fails a test after its end, and one that ends it. */
    public static class Limited {
        @Rule
        public final ErrorCollector errors = new ErrorCollector();
        @Rule
        public final Timeout timeout = new Timeout(1, TimeUnit.SECONDS);

        @Test
        public void collects() {
            errors.addError(new IllegalStateException());
        }

        @Test
        public void isQuick() {}

        @Test
        public void isSlow() throws InterruptedException {
            Thread.sleep(60_000);
        }
    }

    /** Its constructor takes the arguments. */
    @RunWith(Parameterized.class)
    public static class Constructed {
        private final String word;
        private final int length;

        public Constructed(String word, int length) {
            this.word = word;
            this.length = length;
        }

        @Parameterized.Parameters
        public static Iterable<Object[]> words() {
            return Arrays.asList(new Object[][] {{"a", 1}, {"bc", 2}});
        }

        @Test
        public void allPass() {
            assertEquals(length, word.length());
        }

        @Test
        public void oneFails() {
            assertTrue(length < 2);
        }
    }

    /** A field takes the argument. */
    @RunWith(Parameterized.class)
    public static class Injected {
        @Parameterized.Parameter
        public long number;

        @Parameterized.Parameters
        public static Object[] numbers() {
            return new Object[] {1, 2};
        }

        @Test(timeout = 60_000)
        public void allPass() {
            assertTrue(number > 0);
        }
    }

    /** Its rows have an argument in common. */
    @RunWith(Parameterized.class)
    public static class Sharing {
        @Parameterized.Parameter
        public int[] uses;

        @Parameterized.Parameters
        public static Object[] twice() {
            int[] uses = {0};
            return new Object[] {uses, uses};
        }

        @Test
        public void isFirst() {
            assertEquals(0, uses[0]++);
        }

        @Test
        @Ignore
        public void ignored() {
            fail();
        }
    }

    /** Two false assumptions are a failure. */
    public static class AssumingTwice {
        @Test
        public void assumes() {
            assumeTrue(false);
        }

        @After
        public void assumesAgain() {
            assumeTrue(false);
        }
    }

    /** JUnit 3. */
    public static class Oldest extends TestCase {
        private int ready;

        @Override
        protected void setUp() {
            ready++;
        }

        public void testPasses() {
            assertEquals(1, ready);
            assertEquals("testPasses", getName());
        }

        public static void testStatic() {}

        public void testFails() {
            assertEquals(0, ready);
        }
    }
}
