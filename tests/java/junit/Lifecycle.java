import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.Assumptions.assumingThat;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.condition.OS;

/** How JUnit 5 runs a test. The verdict of each must be JUnit's own. */
final class Lifecycle {
    private Lifecycle() {}

    @Retention(RetentionPolicy.RUNTIME)
    @Test
    @interface Composed {}

    interface Contract {
        StringBuilder log();

        @BeforeEach
        default void fromInterface() {
            log().append("i");
        }

        @Test
        default void inheritedFromInterface() {
            assertEquals("x", log().toString());
        }
    }

    abstract static class Base {
        final StringBuilder log = new StringBuilder();

        @BeforeEach
        void fromBase() {
            log.append("b");
        }

        @BeforeEach
        void overridden() {
            log.append("o");
        }

        @Test
        void inherited() {
            assertTrue(log.length() > 0);
        }

        @Test
        void hidden() {
            fail();
        }

        @AfterEach
        void lastOfAll() {
            assertTrue(log.toString().matches("bi21(n!)?z"), log.toString());
        }
    }

    static class Order extends Base implements Contract {
        @Override
        public StringBuilder log() {
            return log;
        }

        @Override
        void overridden() {
            log.append("?");
        }

        @Override
        void hidden() {
            fail();
        }

        @BeforeEach
        void second() {
            log.append("2");
        }

        @BeforeEach
        void first() {
            log.append("1");
        }

        @AfterEach
        void end() {
            log.append("z");
        }

        @Composed
        void composed() {
            assertEquals("bi21", log.toString());
        }

        @Nested
        class Inner {
            @BeforeEach
            void inner() {
                log.append("n");
            }

            @Test
            void seesOuterSetUp() {
                assertEquals("bi21n", log.toString());
            }

            @AfterEach
            void innerEnd() {
                log.append("!");
            }
        }

        class Unmarked {
            @Test
            void neverRuns() {
                fail();
            }
        }
    }

    static class Outcomes {
        @Test
        void expectsAnAssertion() {
            assertThrows(AssertionError.class, () -> assertEquals(1, 2));
        }

        @Test
        void catchesAnAssertion() {
            try {
                assert false;
            } catch (AssertionError expected) {
                return;
            }
            fail();
        }

        @Test
        void missesAnException() {
            assertThrows(IllegalStateException.class, () -> {});
        }

        @Test
        void throwsAChecked() throws Exception {
            throw new Exception("checked");
        }

        @Test
        void assumesWrongly() {
            assumeTrue(false);
            fail();
        }

        @Test
        void assumesInPart() {
            assumingThat(false, () -> fail());
        }

        @Test
        @Disabled("later")
        void disabled() {
            fail();
        }

        @Test
        @DisabledOnOs(OS.LINUX)
        void notHere() {
            fail();
        }

        @Test
        @EnabledOnOs({OS.LINUX, OS.MAC})
        @EnabledForJreRange(min = JRE.JAVA_11)
        void here() {
            fail();
        }

        @Test
        @EnabledForJreRange(min = JRE.OTHER)
        void onlyLater() {
            fail();
        }

        @RepeatedTest(2)
        void leavesAProperty() {
            assertEquals(null, System.setProperty("left", "behind"));
        }

        @Test
        void loadsAClassAsAssertJDoes() {
            Object type = Outcomes.class;
            type.hashCode();
        }

        @Test
        private void hiddenByItsModifier() {
            fail();
        }
    }

    static class FailingTearDown {
        @Test
        void passes() {}

        @Test
        void aborts() {
            assumeTrue(false);
        }

        @AfterEach
        void tearDown() {
            fail("in the tear-down");
        }
    }

    static class AbortedSetUp {
        @BeforeEach
        void setUp() {
            assumeTrue(false);
        }

        @Test
        void neverRuns() {
            fail();
        }
    }

    static class Once {
        static int setUps;
        static int runs;

        @BeforeAll
        static void setUp() {
            setUps++;
        }

        @RepeatedTest(3)
        void countsItsRuns() {
            assertEquals(1, setUps);
            assertTrue(++runs < 3);
        }

        @AfterAll
        static void tearDown() {
            assertEquals(1, setUps);
        }
    }

    static class InTurn {
        static int runs;

        @RepeatedTest(3)
        void leavesAnInterrupt() throws InterruptedException {
            runs++;
            Thread.sleep(1);
            Thread.currentThread().interrupt();
        }

        @AfterAll
        static void tearDown() throws InterruptedException {
            Thread.sleep(1);
            assertEquals(3, runs);
        }
    }

    static class FailingSetUp {
        @BeforeAll
        static void setUp() {
            fail();
        }

        @Test
        @Disabled
        void disabled() {}
    }

    static class FailingConstructor {
        FailingConstructor() {
            fail();
        }

        @Test
        @Disabled
        void needsAnInstance() {}

        @RepeatedTest(2)
        @Disabled
        void needsNone() {}
    }

    static class Fresh {
        int runs;

        @RepeatedTest(100)
        void getsANewInstance() {
            assertEquals(1, ++runs);
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    static class Shared {
        int runs;

        @BeforeAll
        void setUp() {
            runs = 10;
        }

        @RepeatedTest(2)
        void keepsItsInstance() {
            assertEquals(11, ++runs);
        }
    }

    @Disabled
    static class Off {
        @Nested
        class Within {
            @Test
            void alsoOff() {
                fail();
            }
        }
    }
}
