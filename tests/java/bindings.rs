//! `bind` and guessed abstractions, on programs whose concrete states are too many to list.

use serde_json::Value;

use crate::programs::compiled;
use crate::sandbox::{Sandbox, codes, project_file};

const FIELDS: &str = "static int n, m; static long wide; static double real; static int[] cells = new int[2];
    static Integer boxed = 0; static final AtomicInteger atomic = new AtomicInteger(); static String text = \"\", word = \"\";
    static List<Object> list = new ArrayList<>(); static Set<Object> set = new HashSet<>();
    static BlockingQueue<Object> queue = new LinkedBlockingQueue<>(); static Queue<Object> free = new ConcurrentLinkedQueue<>(); static final Random random = new Random();
    static boolean more() { return basl.Verify.choose(); } static int twice(int given) { return given * 2; }";

/// The statements of `main`, on line 6; a `.prop` file, in which `A` is the class; and what is expected.
type Case<'a> = (&'a str, &'a str, &'a str);

fn reports<const N: usize>(cases: &[Case; N], flags: &str) -> Vec<(Value, String)> {
    let program = |(at, (body, ..)): (usize, &Case)| {
        let head = "import java.util.*; import java.util.concurrent.*; import java.util.concurrent.atomic.*;";
        let main = format!("public static void main(String[] args) throws Exception {{ {body} }}");
        (format!("A{at}"), format!("{head} class A{at} {{ {FIELDS}\n{main} }}"))
    };
    let sandbox = compiled(&Vec::from_iter(cases.iter().enumerate().map(program)));
    let report = |(at, case @ (_, properties, _)): (usize, &Case)| {
        sandbox.write("a.prop", properties.replace("A.", &format!("A{at}.")));
        let report =
            sandbox.json(&format!("verify out/A{at}.class --prop a.prop --timeout 100 {flags}"));
        let context = format!("{case:?}: {}", report["diagnostics"]);
        (report, context)
    };
    cases.iter().enumerate().map(report).collect()
}

/// What is expected is a verdict, or words of the first diagnostic.
fn check<const N: usize>(cases: [Case; N], flags: &str) {
    for ((report, context), (_, _, expected)) in reports(&cases, flags).iter().zip(cases) {
        match expected {
            "holds" | "violated" => assert_eq!(report["verdict"], expected, "{context}"),
            words => assert!(
                report["diagnostics"][0]["message"]
                    .as_str()
                    .is_some_and(|message| message.contains(words)),
                "{context}"
            ),
        }
    }
}

#[test]
fn each_kind_of_variable_can_be_bound() {
    check(
        [
            ("while (more()) n += 2; assert n != 77;", "bind A.n : EvenOdd;", "holds"),
            (
                "int k = 0; while (more()) k += 2; assert k != 77;",
                "bind A.main.k : EvenOdd;",
                "holds",
            ),
            (
                "while (more()) n = twice(n + 1); assert n != 77;",
                "bind A.twice.given : EvenOdd;",
                "holds",
            ),
            (
                "while (more()) wide += 4; assert wide % 4 == 0;",
                "bind A.wide : Modulo(4);",
                "holds",
            ),
            (
                "while (more()) real = real * 1.5 + 1; assert real >= 0;",
                "bind A.real : FloatSigns;",
                "holds",
            ),
            (
                "while (more()) cells[1] += 2; assert cells[1] != 77;",
                "bind A.cells[] : EvenOdd;",
                "holds",
            ),
            ("while (more()) boxed += 2; assert boxed != 77;", "bind A.boxed : EvenOdd;", "holds"),
            (
                "while (more()) atomic.addAndGet(2); assert atomic.get() != 77;",
                "bind A.atomic : EvenOdd;",
                "holds",
            ),
        ],
        "",
    );
}

#[test]
fn overflow_and_traps_are_java_s() {
    check(
        [
            (
                "for (int i = 1; i < 2_000_000_000; i++) assert i > 0;",
                "bind A.main.i : Signs;",
                "holds",
            ),
            ("n = random.nextInt(); if (n > 0) assert n + 1 > 0;", "bind A.n : Signs;", "violated"),
            ("n = random.nextInt(); m = 7 / n;", "bind A.n : Signs;", "violated"),
            ("n = random.nextInt(); if (n != 0) m = 7 / n;", "bind A.n : Signs;", "holds"),
            (
                "n = random.nextInt(); if (n >= 0 && n <= 2) cells[n] = 1;",
                "bind A.n : Range(0, 1);",
                "violated",
            ),
            (
                "n = random.nextInt(); if (n >= 0 && n < 2) cells[n] = 1;",
                "bind A.n : Range(0, 1);",
                "holds",
            ),
        ],
        "",
    );
}

#[test]
fn a_spurious_run_is_no_violation() {
    check(
        [
            (
                "while (more()) n += 2; assert n != 77;",
                "bind A.n : Signs;",
                "only a spurious violation was found: the tokens do not",
            ),
            (
                "n = 5; assert n != 77; m = random.nextInt(); assert m != 123456;",
                "bind A.n : Signs; bind A.m : Signs;",
                "violated",
            ),
        ],
        "",
    );
    let ends = "predicate end = at A.main:return; property t = end exists; bind A.n : Signs;";
    check(
        [
            (
                "for (n = 2_000_000_000; n > 0; n--) { }",
                ends,
                "only a spurious violation was found: the tokens repeat",
            ),
            ("n = random.nextInt(); while (n == 123456) { }", ends, "violated"),
        ],
        "--check t",
    );
}

#[test]
fn an_undecided_predicate_proves_nothing_either_way() {
    let property =
        |text| format!("predicate big = A.n > 5; bind A.n : Signs; property t = {text};");
    let [never, once, both] =
        ["big is absent", "big exists", "ltl [] (big <-> A_big); predicate A_big = A.n > 4"]
            .map(property);
    check(
        [
            ("n = 6;", &never, "violated"),
            ("n = 5;", &once, "violated"),
            ("n = 5;", &both, "violated"),
            ("n = -6;", &never, "holds"),
        ],
        "--check t",
    );
}

#[test]
fn collections_and_strings_are_tokens() {
    check(
        [
            (
                "while (more()) if (more()) list.add(\"a\"); else if (!list.isEmpty()) list.remove(0);",
                "bind A.list : Emptiness;",
                "holds",
            ),
            (
                "while (more()) list.add(\"a\"); list.remove(0);",
                "bind A.list : Emptiness;",
                "violated",
            ),
            (
                "list.add(\"b\"); while (more()) list.add(\"a\"); assert list.contains(\"b\");",
                "bind A.list : Contains;",
                "holds",
            ),
            (
                "set.add(\"a\"); set.add(\"b\"); set.remove(\"a\"); assert !set.contains(\"b\");",
                "bind A.set : Contains;",
                "violated",
            ),
            (
                "do queue.put(\"a\"); while (more()); queue.take();",
                "bind A.queue : Emptiness;",
                "holds",
            ),
            (
                "queue.put(\"a\"); queue.take(); queue.take();",
                "bind A.queue : Emptiness;",
                "violated",
            ),
            (
                "do text += \"a\"; while (more()); assert !text.isEmpty();",
                "bind A.text : StringEmptiness;",
                "holds",
            ),
            (
                "while (more()) list.add(\"a\"); for (Object own : list) assert own != null;",
                "bind A.list : Emptiness;",
                "which is not supported",
            ),
        ],
        "",
    );
}

#[test]
fn what_tokens_cannot_follow_never_holds() {
    let on = "bind A.text : OneOf(\"on\");";
    let cases = [
        (
            "text = \"a\"; word = \"a\"; assert !text.equals(word);",
            &*format!("{on} bind A.word : OneOf(\"off\");"),
            "",
        ),
        (
            "text = \"a\"; set.add(text); text = \"b\"; assert set.contains(text);",
            &format!("{on} bind A.set : Contains;"),
            "",
        ),
        ("text = \"a\"; synchronized (\"a\") { assert !Thread.holdsLock(text); }", on, ""),
        (
            "text = \"a\"; synchronized (\"a\") { try { text.notify(); } catch (RuntimeException e) { return; } } assert false;",
            on,
            "",
        ),
        (
            "free.add(1); new Thread(() -> { free.poll(); free.add(2); }).start(); assert free.size() < 2;",
            "bind A.free : BoundedSize(3);",
            "",
        ),
    ];
    for (report, context) in reports(&cases, "--check assertion") {
        assert!(report["verdict"] == "violated" || report["verdict"] == "unknown", "{context}");
    }
}

#[test]
fn choices_in_atomic_calls_end_a_turn() {
    let endless = "new Thread(() -> { for (;;) { atomic.addAndGet(2); assert atomic.get() != 4; } }).start();";
    check([(endless, "bind A.atomic : Signs;", "violated")], "--check assertion");
}

#[test]
fn abstractions_that_are_guessed_can_be_saved() {
    let cases = [
        ("int k = random.nextInt(); if (k > 10 && k < 500) assert k + 1 > 11;", "", ""),
        ("int k = random.nextInt(); assert k * 2 != 1_000_001;", "", ""),
        ("long k = random.nextLong(); if (k > 5) assert k / 2 > 0;", "", ""),
    ];
    for ((report, context), (body, ..)) in reports(&cases, "--check assertion").iter().zip(cases) {
        assert_eq!(report["verdict"], "holds", "{context}");
        let lines = report["results"][0]["bindings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|binding| binding.as_str().unwrap());
        let saved: String = lines
            .filter_map(|binding| Some(format!("bind A.main{}\n", binding.split_once(".main")?.1)))
            .collect();
        assert!(saved.contains("main.k :"), "{report}");
        check([(body, &saved, "holds")], "");
    }
}

#[test]
fn guesses_reach_through_floats() {
    check(
        [
            ("assert random.nextDouble() < 1;", "", "holds"),
            ("cells[(int) (Math.random() * 2)] = 1;", "", "holds"),
            ("cells[(int) (Math.random() * 2.5)] = 1;", "", "violated"),
        ],
        "",
    );
}

#[test]
fn the_inputs_of_a_violation_are_shown() {
    let cases = [
        ("assert Math.abs(random.nextInt()) >= 0;", "", "-2147483648"),
        ("assert random.nextInt() * 3 != 1;", "", "-1431655765"),
        (
            "int k = random.nextInt(1 << 30); assert k % 1000 != 7 || k / 1000 != 654_321;",
            "",
            "654321007",
        ),
    ];
    for ((report, context), (.., input)) in reports(&cases, "--check assertion").iter().zip(cases) {
        assert_eq!(report["results"][0]["inputs"][0], input, "{context}");
    }
}

#[test]
fn a_conflict_shows_both_flows() {
    let cases = [(
        "n = 1; m = 2; int sum = n + m; assert sum == 3;",
        "bind A.n : Signs; bind A.m : EvenOdd;",
        "",
    )];
    let (report, context) = &reports(&cases, "")[0];
    assert_eq!(codes(report), ["E0222"]);
    assert!(
        ["A0.n` flows through", "A0.m` flows through", "Signs * EvenOdd"]
            .iter()
            .all(|words| context.contains(words)),
        "{context}"
    );
}

#[test]
fn an_unproved_abstraction_is_refused_with_its_mend() {
    let sandbox = crate::programs::main("int k = 1; assert k + k != 0;");
    sandbox.write("school.basl", project_file("examples/school-signs.basl"));
    sandbox.write("a.prop", "import \"school.basl\"; bind A.main.k : Signs;");
    let report = sandbox.json("verify A.java a.prop");
    assert_eq!(codes(&report), ["E0221"]);
    sandbox
        .basl(
            report["diagnostics"][0]["help"]
                .as_str()
                .unwrap()
                .split('`')
                .nth(1)
                .unwrap()
                .strip_prefix("basl ")
                .unwrap(),
        )
        .expect(0);
    assert_eq!(sandbox.json("verify A.java a.prop")["verdict"], "holds");
}

#[test]
fn both_engines_count_as_many_states_for_any_number_of_items() {
    let sandbox = Sandbox::with(
        "a.prop",
        project_file("examples/java/stages.prop") + "bind Stages.main.sent : Signs;",
    );
    for engine in ["builtin", "spin"] {
        let [few, many] = ["9", "1_000_000_000"].map(|count| {
            sandbox.write("Stages.java", project_file("examples/java/Stages.java").replace("= 9", &format!("= {count}")));
            sandbox.json(&format!("verify Stages.java a.prop --check r1 --engine {engine}"))["results"][0].take()
        });
        assert_eq!((&few["verdict"], &few["states"]), (&"holds".into(), &many["states"]));
    }
}
