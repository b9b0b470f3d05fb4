//! JUnit's tests: their verdicts against JUnit's own, and how a suite is run and reported.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::junit::class_path;
use crate::programs::{compiled_with, programs};
use crate::sandbox::{Sandbox, codes};

const IMPORTS: &str = "import static org.junit.jupiter.api.Assertions.*; import java.util.*; \
    import java.util.concurrent.*; import java.util.concurrent.atomic.*; \
    import org.junit.jupiter.api.*; import org.junit.jupiter.api.extension.*;";

/// A sandbox with `T.java`, which has these classes from line 2 on.
pub fn suite(classes: &str) -> Sandbox {
    Sandbox::with("T.java", format!("{IMPORTS}\n{classes}\n"))
}

pub fn verify(input: &str, flags: &str) -> String {
    format!("verify {input} --classpath {} {flags}", class_path())
}

/// Each test's verdict, or `skipped`.
pub fn verdicts(report: &Value) -> BTreeMap<String, String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let results = report["results"].as_array().unwrap_or_else(|| panic!("{report}"));
    let run = results.iter().map(|result| match result["skipped"] == true {
        true => (text(&result["property"]), "skipped".to_owned()),
        false => (text(&result["property"]), text(&result["verdict"])),
    });
    let disabled = report["tests"]["disabled"].as_array().unwrap().iter();
    run.chain(disabled.map(|test| (text(&test["property"]), "skipped".to_owned()))).collect()
}

fn result<'r>(report: &'r Value, test: &str) -> &'r Value {
    let mut results = report["results"].as_array().unwrap().iter();
    results.find(|result| result["property"].as_str().unwrap().ends_with(test)).expect(test)
}

/// The name of each test must begin with its verdict.
#[track_caller]
fn check_names(report: &Value) {
    for (test, verdict) in verdicts(report) {
        let method = test.rsplit('.').next().unwrap();
        assert!(method.starts_with(&verdict), "{test}: {}", result(report, &test)["reason"]);
    }
}

#[test]
fn verdicts_are_junits_own() {
    let sandbox = compiled_with(&programs("junit"), &class_path());
    let printed = sandbox.run("java", &format!("-ea -cp out:{} Runner out", class_path()));
    let outcomes = printed.lines().map(|line| line.split_once(' ').unwrap());
    let expected: BTreeMap<_, _> =
        outcomes.map(|(test, outcome)| (test.to_owned(), outcome.to_lowercase())).collect();
    assert!(expected.len() > 60, "{printed}");
    assert_eq!(verdicts(&sandbox.json(&verify("out", "--tests"))), expected);
}

#[test]
fn what_is_not_understood_is_unknown() {
    let sandbox = suite(
        "class Noisy implements BeforeEachCallback { public void beforeEach(ExtensionContext c) { fail(); } }
        @ExtendWith(Noisy.class) class Extended { @Test void unknown() {} }
        class Heir extends Extended { @Test void unknownToo() {} }
        class Registered { @RegisterExtension Noisy noisy = new Noisy(); @Test void unknown() {} }
        class T {
            @Test @ExtendWith(Noisy.class) void unknownExtension() {}
            @Test void unknownParameter(TestInfo info) {}
            @Test void unknownFolder(@org.junit.jupiter.api.io.TempDir java.io.File folder) {}
            @TestFactory List<DynamicTest> unknownFactory() { return List.of(); }
            @Test void holds() {}
            public static class Ruled {
                @org.junit.Rule public org.junit.rules.TestRule rule = (base, description) -> null;
                @org.junit.Test public void unknown() {}
            }
        }",
    );
    let report = sandbox.json(&verify("T.java", ""));
    check_names(&report);
    assert_eq!(codes(&report), ["E0415"; 9]);
}

#[test]
fn what_junit_5_refuses_is_unknown() {
    let sandbox = suite(
        r#"import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;
        class Giving { @BeforeEach int setUp() { return 1; } @Test void unknown() {} @Disabled @Test void unknownToo() {} }
        class T {
            @RepeatedTest(0) void unknownCount() {}
            @Test @Timeout(0) void unknownLimit() {}
            @Test @RepeatedTest(1) void unknownKind() {}
            @Test @org.junit.jupiter.api.condition.EnabledOnOs({}) void unknownCondition() {}
            @ParameterizedTest @EnumSource(names = {"DAYS", "WEEKS"}) void unknownConstant(TimeUnit unit) {}
            @ParameterizedTest @ValueSource(ints = 1, strings = "a") void unknownValues(Object value) {}
            @ParameterizedTest(name = "{0") @ValueSource(ints = 1) void unknownPattern(int value) {}
            @ParameterizedTest(name = "{0}") @EmptySource void unknownName(String value) {}
            @ParameterizedTest(name = "{0}") @ValueSource(strings = "a") void holds(String value) {}
        }"#,
    );
    let report = sandbox.json(&verify("T.java", ""));
    check_names(&report);
    assert_eq!(verdicts(&report).len(), 11);
}

#[test]
fn what_junit_4_refuses_or_puts_together_is_unknown() {
    let source = r#"import org.junit.*; import org.junit.runner.*; import org.junit.runners.*;
        import org.junit.runners.Parameterized.*; import junit.framework.TestCase;
        public class T {
            public static class Sibling { @Test public void one() {} @Test void other() {} }
            public static class Giving { @Before public int setUp() { return 1; } @Test public void one() {} }
            public static class Ruled { @Rule org.junit.rules.TestName name = new org.junit.rules.TestName(); @Test public void one() {} }
            static class Hidden { @Test public void one() {} }
            @RunWith(Parameterized.class) public static class Text {
                @Parameters public static Object[] rows() { return new Object[] {"1"}; } public Text(int row) {} @Test public void one() {} }
            @RunWith(Parameterized.class) public static class Wide {
                @Parameters public static Object[][] rows() { return new Object[][] {{1, 2}}; } @Parameter public int row; @Test public void one() {} }
            public static class Shy extends TestCase { void testOne() {} }
            public static class Empty extends TestCase {}
            public static class All { public static junit.framework.Test suite() { return null; } }
            @RunWith(Suite.class) @Suite.SuiteClasses({}) public static class Prepared { @BeforeClass public static void setUp() {} }
            @RunWith(Suite.class) @Suite.SuiteClasses({}) public static class OnlyAList {}
        }"#;
    let report = Sandbox::with("T.java", source).json(&verify("T.java", ""));
    assert_eq!(Vec::from_iter(verdicts(&report).into_values()), ["unknown"; 11]);
}

#[test]
fn a_test_that_may_be_enabled_is_not_skipped() {
    let sandbox = suite(
        "class T { @Test @Disabled void off() {} } @Disabled class U { @Test void off() {} }",
    );
    let deactivated = verify("T.java", "-Djunit.jupiter.conditions.deactivate=*");
    assert_eq!(codes(&sandbox.json(&deactivated)), ["E0415"; 2]);
}

#[test]
fn a_generic_test_is_overridden() {
    let sandbox = suite(
        "import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;
        abstract class Base<V> { @ParameterizedTest @NullSource void one(V value) {} }
        class T extends Base<String> { @ParameterizedTest @NullSource void one(String value) {} }",
    );
    assert_eq!(verdicts(&sandbox.json(&verify("T.java", ""))).len(), 1);
}

#[test]
fn spinning_on_the_clock_counts_towards_a_time_limit() {
    let sandbox = suite(
        "class T {
            void spin(long nanos) { long end = System.nanoTime() + nanos; while (System.nanoTime() - end < 0) {} }
            @Test @Timeout(1) void unknown() { spin(3_000_000_000L); }
            @Test @Timeout(1) void holds() { spin(1_000_000); }
        }",
    );
    check_names(&sandbox.json(&verify("T.java", "")));
}

#[test]
fn every_schedule_of_a_test_counts() {
    let sandbox = suite(
        "class T {
            int plain; volatile int count; volatile boolean done;
            Thread start(Runnable work) { Thread thread = new Thread(work); thread.start(); return thread; }
            @Test void violatedByALostUpdate() throws Exception { Thread other = start(() -> count++); count++; other.join(); assertEquals(2, count); }
            @Test void violatedByARace() throws Exception { Thread other = start(() -> plain = 1); plain = 1; other.join(); }
            @Test void violatedInAnotherThread() throws Exception { start(() -> fail()).join(); }
            @Test void violatedInAFuture() throws Exception { FutureTask<?> task = new FutureTask<>(() -> fail()); start(task).join(); }
            @Test void violatedByADeadlock() throws Exception { start(() -> { synchronized (this) { notify(); } }); synchronized (this) { wait(); } }
            @Test void violatedByASpin() { start(() -> done = count == 0); count = 1; while (!done) { Thread.yield(); } }
            @Test void violatedByAnExit() { System.exit(0); }
            @Test void holdsWithASpinThatEnds() { start(() -> done = true); while (!done) { Thread.yield(); } }
            @Test void holdsWithAnIdlePool() throws Exception { Executors.newFixedThreadPool(2).submit(() -> 1).get(); }
            @Test void holdsWithAFailureThatIsRead() { FutureTask<?> task = new FutureTask<>(() -> fail()); start(task); assertThrows(ExecutionException.class, task::get); }
        }",
    );
    let report = sandbox.json(&verify("T.java", ""));
    check_names(&report);
    let cases = [
        ("Update", "assertion"),
        ("Race", "race"),
        ("Deadlock", "deadlock"),
        ("ByASpin", "termination"),
    ];
    for (test, property) in cases {
        assert!(result(&report, test)["reason"].as_str().unwrap().starts_with(property), "{test}");
    }
    let only_races =
        verdicts(&sandbox.json(&verify("T.java", "--check race --check violatedByALostUpdate")));
    assert_eq!(Vec::from_iter(only_races.values()), ["holds"]);
}

const COUNTERS: &str = "class T {
    volatile int count;
    @Test void loses() throws Exception {
        Thread other = new Thread(() -> count++);
        other.start();
        count++;
        other.join();
        assertEquals(2, count, \"one is lost\");
    }
    @Test void adds() { assertEquals(2, 1 + 1); }
    @Test @Disabled(\"not yet\") void later() {}
    @Test void elsewhere() { Assumptions.assumeTrue(false); }
    @Test void extended(TestInfo info) {}
}";

#[test]
fn a_failure_is_shown_in_the_users_terms() {
    let sandbox = suite(COUNTERS);
    let run = sandbox.basl(&verify("T.java", "")).expect(1);
    insta::with_settings!(
        { snapshot_path => "junit", prepend_module_to_snapshot => false, omit_expression => true },
        { insta::assert_snapshot!("counters", run.shown()) }
    );
    let report =
        sandbox.json(&verify("T.java", "--check T.loses --save-trace saved --report page.html"));
    let failure = result(&report, "loses");
    assert_eq!(failure["violations"][0]["line"], 9);
    assert!(failure["trace"].as_array().unwrap().iter().all(|step| step["file"] == "T.java"));
    assert!(sandbox.read("page.html").contains("one is lost"));
    let replayed = sandbox.json(&verify("T.java", "--check loses --replay saved"));
    assert_eq!(codes(&replayed), ["E0310"]);
    assert_eq!(result(&replayed, "loses")["trace"], failure["trace"]);
}

#[test]
fn tests_are_chosen_by_name() {
    let sandbox = suite(
        "class T { @Test void one() {} @Nested class In { @Test void two() {} } } class U { @Test void one() {} }",
    );
    let chosen =
        |flags: &str| Vec::from_iter(verdicts(&sandbox.json(&verify("T.java", flags))).into_keys());
    assert_eq!(chosen("--check T"), ["T$In.two", "T.one"]);
    assert_eq!(chosen("--check one"), ["T.one", "U.one"]);
    assert_eq!(chosen("--check T$In.two --check U#one"), ["T$In.two", "U.one"]);
    let misspelt = sandbox.basl(&verify("T.java", "--check T.ome")).expect(2);
    assert!(misspelt.stderr.contains("`T.one`"), "{}", misspelt.stderr);
    let extract = |flags| verify("T.java", flags).replacen("verify", "extract", 1);
    sandbox.basl(&extract("")).expect(2);
    sandbox.basl(&extract("--check U.one -o one.bir")).expect(0);
    sandbox.basl("verify one.bir").expect(0);
}

#[test]
fn main_comes_before_tests_unless_they_are_asked_for() {
    let sandbox = suite(
        "class T { public static void main(String[] args) {} @Test void fails() { fail(); } }",
    );
    assert_eq!(codes(&sandbox.json(&verify("T.java", ""))), ["W0524"]);
    sandbox.basl(&verify("T.java", "--tests")).expect(1);
}

#[test]
fn an_endless_test_leaves_time_for_the_others() {
    let sandbox = suite(
        "class T {
            volatile long count; volatile boolean done;
            @Test void unknownAtFirst() { new Thread(() -> done = true).start(); while (!done) { count++; } assertNotEquals(-1, count); }
            @Test void violatedAfterIt() { fail(); }
            @Test void holdsAfterIt() {}
        }",
    );
    sandbox.basl(&verify("T.java", "--check holdsAfterIt")).expect(0);
    check_names(&sandbox.json(&verify("T.java", "--jobs 1 --timeout 8")));
}

#[test]
fn a_proof_is_remembered_until_its_code_changes() {
    let source = |first: &str, shared: &str, second: &str| {
        format!(
            "{IMPORTS}{first}
            class Shared {{ static int two() {{ return {shared}; }} }}
            class T {{
                @Test void uses() {{ assertEquals(2, Shared.two()); }}
                @Test void stands() {{ assertEquals(\"ab\", String.join(\"\", List.of(\"a\", {second}))); }}
                @Test void reads() {{ assertNull(System.getProperty(\"mode\")); }}
            }}"
        )
    };
    let sandbox = Sandbox::new();
    let outcomes = |source: String, flags: &str| {
        sandbox.write("T.java", source);
        let report = sandbox.json(&verify("T.java", flags));
        ["uses", "stands", "reads"].map(|test| match result(&report, test) {
            result if result["cached"] == true => "cached".to_owned(),
            result => result["verdict"].as_str().unwrap().to_owned(),
        })
    };
    assert_eq!(outcomes(source("", "2", "\"b\""), ""), ["holds"; 3]);
    assert_eq!(outcomes(source("\n\n", "2", "\"b\""), ""), ["cached"; 3]);
    assert_eq!(outcomes(source("", "3", "\"b\""), ""), ["violated", "cached", "cached"]);
    assert_eq!(outcomes(source("", "2", "\"c\""), ""), ["cached", "violated", "cached"]);
    assert_eq!(outcomes(source("", "2", "\"b\""), "-Dmode=fast")[2], "violated");
    assert_eq!(outcomes(source("", "2", "\"b\""), "--no-cache"), ["holds"; 3]);
}

#[test]
fn a_remembered_proof_has_its_engine_and_its_invariant() {
    let body = "int n = basl.Verify.choose(0, Integer.MAX_VALUE), i = 0; while (i < n) i++; assertTrue(i >= 0);";
    let sandbox = Sandbox::with(
        "T.java",
        format!("{IMPORTS} class T {{ @Test void counts() {{ {body} }} }}"),
    );
    let [first, second] =
        [(); 2].map(|()| sandbox.json(&verify("T.java", "--engine symbolic --check assertion")));
    let [first, second] = [&first, &second].map(|report| result(report, "counts"));
    assert_eq!((&second["cached"], &second["engine"]), (&true.into(), &"symbolic".into()));
    assert_eq!(second["invariant"], first["invariant"]);
}

#[test]
fn histories_without_a_sequential_order_are_found() {
    let sandbox = Sandbox::with("Histories.java", &programs("linearizable")[0].1);
    let report = sandbox.json(&verify("Histories.java", ""));
    check_names(&report);
    let history = result(&report, "violatedOnlyInRealTime")["message"].as_str().unwrap();
    assert!(history.ends_with("not linearizable: T1 does set(1); T2 does get() = 0"), "{history}");
}
