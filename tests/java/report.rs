//! The report page, in a real browser.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::browser::Browser;
use crate::junit::class_path;
use crate::programs::{class, main};
use crate::sandbox::{Run, Sandbox, codes, project_file};
use crate::suites;

/// The texts whose contrast is below WCAG's level AA. A canvas blends the backgrounds and fades.
const FAINT_TEXTS: &str = "(() => {
    const paint = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
    const luminance = (colour, alpha) => {
        Object.assign(paint, {fillStyle: colour, globalAlpha: alpha}).fillRect(0, 0, 1, 1);
        const [red, green, blue] = [...paint.getImageData(0, 0, 1, 1).data].map(part => part / 255)
            .map(part => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    };
    const styles = own => own ? [...styles(own.parentElement), getComputedStyle(own)] : [];
    const hasText = own => [...own.childNodes].some(node => node.data?.trim());
    return [...document.querySelectorAll('header *, main *')].filter(hasText).filter(own => {
        const back = styles(own).map(style => luminance(style.backgroundColor, 1)).at(-1);
        const opacity = styles(own).reduce((product, style) => product * style.opacity, 1);
        const ratio = luminance(getComputedStyle(own).color, opacity) / back;
        return Math.max(ratio, 1 / ratio) < 4.5;
    }).map(own => own.textContent);
})()";

fn examples(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in names {
        sandbox.write(name.rsplit('/').next().unwrap(), project_file(&format!("examples/{name}")));
    }
    sandbox
}

fn shown(sandbox: &Sandbox, words: &str, code: i32, view: &str) -> Browser {
    let mut browser = Browser::start();
    show(&mut browser, sandbox, words, code, view);
    browser
}

fn show(browser: &mut Browser, sandbox: &Sandbox, words: &str, code: i32, view: &str) {
    sandbox.basl(&format!("verify --report r.html {words}")).expect(code);
    browser.open(&sandbox.path("r.html"), view);
}

#[track_caller]
fn assert_readable(browser: &mut Browser) {
    for scheme in ["dark", "light"] {
        browser.prefer(scheme);
        assert_eq!(browser.evaluate(FAINT_TEXTS), json!([]), "{scheme}");
    }
}

/// Nothing that matches is cut, and the page is no wider than the window.
#[track_caller]
fn assert_whole(browser: &mut Browser, selector: &str) {
    let cut = format!(
        "[...document.querySelectorAll('html, {selector}')]
            .filter(own => own.scrollWidth > own.clientWidth).map(own => own.className)"
    );
    assert!(!browser.texts(selector).is_empty(), "{selector}");
    assert_eq!(browser.evaluate(&cut), json!([]));
}

#[track_caller]
fn assert_has(browser: &mut Browser, selector: &str, words: &str) {
    let text = browser.text(selector);
    assert!(text.contains(words), "{selector} lacks {words}: {text}");
}

#[test]
fn a_deadlock_is_walked_through_by_keyboard() {
    let sandbox = examples(&["java/Bank.java"]);
    let mut browser = shown(&sandbox, "Bank.java --check deadlock", 1, "");
    assert_has(&mut browser, ".properties", "main and Thread-0 wait for each other");
    browser.click("nav a", "Trace");
    assert_eq!(browser.texts(".row.head .cell"), ["main", "Thread-0"]);
    browser.press("ArrowRight");
    assert_has(&mut browser, ".line.current", "Account alice = new Account();");
    assert_has(&mut browser, ".changed", "Account#1");
    assert!(browser.texts(".edge").is_empty());
    browser.press("End");
    assert_has(&mut browser, ".line.fault", "synchronized (to)");
    assert_eq!(browser.texts(".edge.cycle").len(), 2);
    assert_eq!(
        browser.texts(".locks td"),
        ["Account#2", "main", "Thread-0", "Account#1", "Thread-0", "main"]
    );
    browser.click("button.call", "Bank.main");
    assert_has(&mut browser, ".variables", "bob");
    browser.press("ArrowLeft");
    assert_has(&mut browser, ".caption", "Thread-0 locks Account#1");
    let step = browser.text(".counter");
    browser.click("nav a", "Source");
    browser.click("nav a", "Trace");
    assert_eq!(browser.text(".counter"), step);
    browser.press("Home");
    assert!(browser.text(".counter").starts_with("1 of") && browser.texts(".locks td").is_empty());
}

#[test]
fn threads_with_one_name_are_told_apart() {
    let sandbox = class(
        "static void both(Object a, Object b) { synchronized (a) { synchronized (b) { } } }
        public static void main(String[] args) {
            Object a = new Object(), b = new Object();
            new Thread(() -> both(a, b), \"twin\").start();
            new Thread(() -> both(b, a), \"twin\").start();
        }",
    );
    let mut browser = shown(&sandbox, "A.java --check deadlock", 1, "trace/0/999");
    assert_eq!(browser.texts(".row.head .cell"), ["main", "twin", "twin#2"]);
    assert_eq!(browser.texts(".edge.cycle").len(), 2);
}

#[test]
fn an_uncaught_exception_keeps_its_stack() {
    let sandbox = class(
        "static int divide(int a, int b) { return a / b; }
        public static void main(String[] args) { divide(6, 3); divide(7, 0); }",
    );
    let mut browser = shown(&sandbox, "A.java --check exception", 1, "trace/0/999");
    assert_eq!(browser.texts("button.call").len(), 2);
    assert_has(&mut browser, ".variables", "a7b0");
}

#[test]
fn a_loop_is_marked_and_goes_round() {
    let sandbox = examples(&["java/Filter.java", "java/filter.prop"]);
    let words = "Filter.java --prop filter.prop --check no_starvation --no-fairness -- 2";
    let mut browser = shown(&sandbox, words, 1, "trace");
    assert!(!browser.text(".caption").contains("in the loop"));
    browser.press("End");
    let last = browser.text(".counter");
    assert!(!browser.texts(".row.loop").is_empty());
    browser.press("ArrowRight");
    assert_has(&mut browser, ".caption", "in the loop");
    assert_ne!(browser.text(".counter"), last);
}

#[test]
fn a_starved_thread_is_told_with_what_never_follows() {
    let sandbox = class(
        "static final Object lock = new Object();
        static char mark;
        static void serve() {
            synchronized (lock) { }
        }
        public static void main(String[] args) {
            serve();
            new Thread(() -> { while (true) synchronized (lock) { } }).start();
            serve();
        }",
    );
    let statements = [
        "property served = done responds to asks globally;",
        "predicate asks = at A.serve:entry;",
        "predicate back = at A.serve:return;",
        "predicate done = back || A.mark == ';';",
    ];
    let predicates = statements[1..].join("\n");
    let property = "property served = done responds to asks // spare;\n globally;";
    sandbox.write("a.prop", format!("predicate spare = A.mark > 0;\n{predicates}\n{property}"));
    let mut browser = shown(&sandbox, "A.java a.prop --check served", 1, "");
    assert_eq!(browser.text(".definition"), statements.join("\n"));
    assert_has(
        &mut browser,
        ".clue",
        "asks is true; from here on, back || (A.mark == ';') is never true",
    );
    assert_has(&mut browser, ".wait", "main waits for Object#1");
    browser.click(".clue a", "Step");
    assert_has(&mut browser, ".caption", "reaches asks");
    // The first request was served.
    assert_has(&mut browser, ".thread", "A.main  A.java:11");
    for key in ["End", "ArrowLeft"] {
        browser.press(key);
        assert_has(&mut browser, ".thread", "main waits for Object#1");
    }
    assert_readable(&mut browser);
}

#[test]
fn the_start_and_the_leaving_of_a_location_are_told_as_such() {
    let sandbox = class(
        "static int x;
        static class P { int v = 1; } static class Q extends P { int v = 2; } static Q q;
        public static void main(String[] args) {
            q = new Q(); x = 1;
            x = 2;
        }",
    );
    sandbox.write(
        "a.prop",
        "predicate one = A.x == 1; predicate two = A.x == 2; predicate here = at A.java:7;
        property early = ltl !one -> [] !two; property stays = ltl [] (one -> here);",
    );
    let mut browser = shown(&sandbox, "A.java a.prop --check early", 1, "trace/0/0");
    assert_has(&mut browser, ".clue", "At the start: one is false");
    browser.press("End");
    assert_has(&mut browser, ".variables", "P.v1Q.v2");
    let report = sandbox.json("verify A.java a.prop --check stays");
    assert_eq!(report["results"][0]["reason"], "it fails when main leaves here");
}

#[test]
fn read_locks_scopes_and_long_names_are_shown_in_a_narrow_window() {
    let sandbox = main(
        "var both = new java.util.concurrent.locks.ReentrantReadWriteLock();
        for (int round = 0; round < 2; round++) {
            int twice = 2 * round;
            twice++;
        }
        var fair = new java.util.concurrent.locks.ReentrantLock(true);
        Thread.currentThread().setName(\"order-processing-pool-worker-thread-1\");
        both.readLock().lock();
        new Thread(() -> { fair.lock(); both.writeLock().lock(); }, \"order-processing-pool-worker-thread-2\").start();
        fair.lock();
        fair.unlock();
        both.readLock().unlock();",
    );
    let [first, second] =
        [1, 2].map(|number| format!("order-processing-pool-worker-thread-{number}"));
    let mut browser = shown(&sandbox, "A.java --check deadlock", 1, "trace");
    browser.click(".row", "twice = 2");
    assert_eq!(browser.texts(".variables:first-of-type th"), ["args", "both", "round", "twice"]);
    browser.press("End");
    browser.click("button.call", "A.main");
    assert_eq!(browser.texts(".variables:first-of-type th"), ["args", "both", "fair"]);
    assert_eq!(
        browser.texts(".locks td"),
        ["ReadLock#1 (shared)", &first, &second, "ReentrantLock#1", &second, &first]
    );
    assert_eq!(browser.texts(".edge.cycle").len(), 2);
    assert_eq!(browser.texts(".node .name"), [first, second]);

    // A panel that has the focus scrolls, and the step stays.
    let step = browser.text(".counter");
    browser.evaluate("document.querySelector('.lanes').focus()");
    browser.press("Tab");
    browser.press("PageDown");
    browser.expect("document.querySelector('.state:focus').scrollTop > 0");
    browser.resize(390);
    browser.open(&sandbox.path("r.html"), "trace/0/999");
    assert_whole(&mut browser, ".caption, .head .cell, .listing, .state");
    browser.press("PageDown");
    browser.expect("scrollY > 0");
    assert_eq!(browser.text(".counter"), step);
    browser.click("nav a", "Overview");
    assert_whole(&mut browser, ".reason");
    browser.expect("document.querySelector('.reason').clientWidth > 300");
    browser.click("nav a", "Builder");
    assert_whole(&mut browser, ".form");
}

#[test]
fn only_what_is_irrelevant_is_faded() {
    let sandbox = class(
        "static final int MOST = 9; static int spare = 4;
        static class Part { }
        static int unread, base = 2;
        final int least = 1,
            more = 2;
        int hits;
        void hit() {
            hits++; // irrelevant
        }
        static void refuse() {
            throw new IllegalStateException();
        }
        static int twice(int number) {
            return 2 * number;
        }
        public static void main(String[] args) {
            int limit = 3;
            final int low = 1,
                high = 5;
            boolean strict = false;
            int half = 2;
            int whole = twice(half);
            unread = 7; // irrelevant
            int noise = unread * 2; // irrelevant
            int divisor = 2;
            unread = 10 / divisor;
            A a = new A();
            a.hit();
            new Part(); // irrelevant
            int input = basl.Verify.choose(low, high);
            if (strict)
                assert false;
            try {
                refuse();
                assert false;
            } catch (IllegalStateException expected) {
                unread += noise; // irrelevant
            }
            switch (input) {
                case 1: unread = 1;
                case 2: unread = 2;
                    break;
                default: assert input > 2;
            }
            if (input == 5)
                return;
            assert input + base + a.more + whole < limit + MOST + 1;
        }",
    );
    let mut browser = shown(&sandbox, "A.java --check assertion", 0, "source");
    let mut marked = browser.texts(".line");
    marked.retain(|line| line.ends_with("// irrelevant"));
    assert_eq!(browser.texts(".line.faded"), marked);
    assert_has(&mut browser, ".controls", "5 faded lines cannot affect assertion");
    assert_readable(&mut browser);

    // That there is no race is known without a search.
    let guarded = class(
        "static int count;
        static void add() {
            synchronized (A.class) {
                count++;
            }
        }
        public static void main(String[] args) {
            new Thread(A::add).start();
            add();
            int noise = args.length;
            noise++;
        }",
    );
    show(&mut browser, &guarded, "A.java --check race", 0, "source");
    assert_eq!(browser.texts(".line.faded .number"), ["13"]);
}

#[test]
fn the_source_is_the_one_that_was_checked() {
    let sandbox = Sandbox::with("one/Util.java", "class Second { static int get() { return 2; } }");
    sandbox.write(
        "two/Util.java",
        "class First { public static void main(String[] args) {\nint got = Second.get();\nassert got == 1; } }",
    );
    // It runs after the sources are compiled, and before the page is written.
    sandbox.write(
        "bin/spin",
        "#!/bin/sh\necho edited > \"$SOURCE\"\nPATH=\"${PATH#*:}\" exec spin \"$@\"\n",
    );
    std::fs::set_permissions(sandbox.path("bin/spin"), PermissionsExt::from_mode(0o755)).unwrap();
    sandbox.run("javac", "-g -d out one/Util.java two/Util.java");
    let mut verify =
        sandbox.basl_command("verify one two --check assertion --engine spin --report r.html");
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    Run::of(verify.env("PATH", path).env("SOURCE", sandbox.path("two/Util.java"))).expect(1);
    assert_eq!(sandbox.read("two/Util.java"), "edited\n");
    let mut browser = Browser::start();
    browser.open(&sandbox.path("r.html"), "trace/0/999");
    assert_has(&mut browser, ".line.fault", "assert got == 1");
    assert_eq!(browser.text(".source h2"), "two/Util.java");
    assert_has(&mut browser, "button.call", "two/Util.java:3");

    sandbox.write("Util.java", "class Stranger { }");
    show(&mut browser, &sandbox, "out --check assertion", 1, "trace");
    assert_has(&mut browser, ".caveat", "basl has no source");
    assert!(!browser.text("main").contains("Stranger"));
}

#[test]
fn each_test_has_a_result() {
    let sandbox = suites::suite(
        "class T {
            @Test void passes() { }
            @Test void fails() { int zero = 0; assertEquals(1, zero); }
            @Test @Disabled(\"not yet\") void later() { }
            @Test void assumes() { Assumptions.assumeTrue(false); }
        }",
    );
    let mut browser = shown(&sandbox, &format!("T.java --classpath {}", class_path()), 1, "");
    assert_eq!(browser.text(".tally"), "4 tests: 1 violated 1 holds 2 skipped");
    assert_eq!(browser.texts(".result th"), ["T.fails", "T.passes", "T.assumes", "T.later"]);
    assert_eq!(browser.texts(".result td > .badge"), ["violated", "holds", "skipped", "skipped"]);
    assert_has(&mut browser, ".reason", "not yet");
    assert_readable(&mut browser);
    browser.click(".reason a", "Step through");
    browser.press("End");
    assert_has(&mut browser, ".line.fault", "assertEquals(1, zero)");
}

#[test]
fn time_outs_and_delayed_stores_are_marked_and_each_race_has_a_trace() {
    let sandbox = class(
        "static volatile boolean sawLeft;
        static int one, two;
        public static void main(String[] args) throws Exception {
            var left = new java.util.concurrent.atomic.AtomicInteger();
            var right = new java.util.concurrent.atomic.AtomicInteger();
            Thread other = new Thread(() -> {
                one = two = 1;
                right.lazySet(7);
                sawLeft = left.get() > 0;
            });
            other.start();
            one = two = 2;
            left.set(1);
            boolean sawRight = right.get() > 0;
            other.join();
            new java.util.concurrent.CountDownLatch(1).await(2, java.util.concurrent.TimeUnit.SECONDS);
            assert sawLeft || sawRight;
        }",
    );
    let mut browser = shown(&sandbox, "A.java --all --check assertion --check race", 1, "trace");
    assert_eq!(browser.texts(".findings .tag"), ["time-out", "misses a store"]);
    browser.click(".findings li:nth-child(2) a", "Step");
    assert_has(&mut browser, ".row.current .tag", "misses a store");
    assert_has(&mut browser, ".delayed", "AtomicInteger#2.value = 7, but main may still load 0");
    assert_readable(&mut browser);
    browser.click(".findings a", "Step");
    assert_has(&mut browser, ".caption", "times out after 2s");
    assert!(browser.texts(".delayed").is_empty());
    assert_eq!(browser.texts(".explanation option").len(), 3);

    let patient = main(
        "Object lock = new Object();
        synchronized (lock) {
            new Thread(() -> { synchronized (lock) { assert false; } }).start();
            lock.wait(60_000);
        }",
    );
    show(&mut browser, &patient, "A.java --check assertion", 1, "trace/0/999");
    assert_has(&mut browser, ".thread", "main waits in Object#1.wait(60000), or for its time-out");
}

#[test]
fn a_proof_shows_the_invariant_and_the_assumptions_of_the_terminal() {
    let sandbox = main(
        "int total = new Random().nextInt(), moved = 0;
        for (int left = total; left > 0; left--) moved++;
        assert total < 0 || moved == total;",
    );
    sandbox.write("Bluetooth3.java", project_file("examples/java/Bluetooth3.java"));
    let mut browser = Browser::start();
    for (file, engine, assumptions) in [("A", "symbolic", 0), ("Bluetooth3", "rewrite", 1)] {
        let words =
            format!("verify {file}.java --check assertion --engine {engine} --report r.html");
        let result = sandbox.json(&words)["results"][0].take();
        browser.open(&sandbox.path("r.html"), "");
        let (clauses, assumed) = (browser.texts("details code"), browser.texts(".assumption"));
        assert!(!clauses.is_empty() && assumed.len() == assumptions, "{result}");
        assert_eq!(json!(clauses), result["invariant"]);
        let facts = assumed.iter().map(|text| text.strip_prefix("assuming that "));
        assert_eq!(json!(Vec::from_iter(facts)), result["assumptions"]);
        assert_has(&mut browser, ".effort", engine);
    }
}

#[test]
fn a_witness_shows_its_term() {
    let sandbox = examples(&["systems/bluetooth-1.spad"]);
    let mut browser = shown(&sandbox, "bluetooth-1.spad", 1, "trace");
    assert!(!browser.text(".tree").contains("Crash") && !browser.text(".caption").contains("bad"));
    browser.press("End");
    assert_has(&mut browser, ".caption", "This term is bad: it is in the set works_after_stop");
    assert!(browser.texts(".tree .leaf").contains(&"Crash".to_owned()));
    assert!(!browser.texts(".line.current").is_empty());
}

#[test]
fn a_protocol_shows_its_variables_and_its_invariant() {
    let sandbox = examples(&["systems/moesi-1.spad"]);
    let mut browser = shown(&sandbox, "moesi-1.spad", 1, "trace");
    browser.press("End");
    assert_eq!(browser.texts(".variables td"), ["true"]);
    browser.click("nav a", "Overview");
    assert_has(&mut browser, "details", "never is_memory_stale == true and Modified + Owned == 0");
}

#[test]
fn slices_tokens_and_tables_are_shown() {
    let sandbox = class(
        "static int level, unread;
        public static void main(String[] args) {
            unread = 7;
            level = 5;
            level = -level;
            assert level >= 0;
        }",
    );
    sandbox.write("a.prop", "bind A.level : Signs;");
    let mut browser = shown(&sandbox, "A.java --prop a.prop --check assertion", 1, "trace");
    browser.press("End");
    assert_has(&mut browser, ".state .token", "NEG");
    assert_has(&mut browser, ".variables", "-5");
    browser.click("nav a", "Source");
    let faded = browser.text(".line.faded");
    assert!(faded.contains("unread = 7") && !faded.contains("level = "), "{faded}");
    browser.click("nav a", "Abstractions");
    assert_has(&mut browser, ".grid", "ZERO");
}

#[test]
fn a_long_trace_draws_only_what_is_in_sight() {
    let sandbox = class(
        "static int sum;
        public static void main(String[] args) {
            for (int at = 0; at < 6000; at++) {
                sum += 1;
            }
            assert sum == 0;
        }",
    );
    let mut browser = shown(&sandbox, "A.java --check assertion", 1, "trace");
    let steps: u32 = browser.text(".counter").rsplit(' ').next().unwrap().parse().unwrap();
    assert!(steps > 10_000, "{steps}");
    for (key, sum) in [("PageDown", "sum50"), ("End", "sum6000")] {
        browser.press(key);
        assert_has(&mut browser, ".variables", sum);
        assert!(browser.texts(".row").len() < 100);
    }
}

#[test]
fn what_users_wrote_stays_text() {
    let markup = "</script><img src=x onerror=alert(1)><!--<script> /* data */ \\u2028 $&";
    let sandbox = class(&format!(
        "static String note = \"{markup}\";
        public static void main(String[] args) {{ System.out.print(note); assert note == null : note; }}"
    ));
    let mut browser = shown(&sandbox, "A.java --check assertion", 1, "");
    for view in ["Overview", "Trace", "Source", "Builder"] {
        browser.click("nav a", view);
        browser.press("End");
        assert_has(&mut browser, "main", "</script><img src=x onerror=alert(1)><!--<script>");
        assert_eq!(browser.texts("img, script").len(), 2, "{view}");
    }
}

#[test]
fn the_page_follows_the_colour_scheme() {
    let mut browser = shown(&examples(&["java/Bank.java"]), "Bank.java", 1, "");
    let [light, dark] = ["light", "dark"].map(|scheme| {
        browser.prefer(scheme);
        browser
            .evaluate("Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/))")
            .as_u64()
    });
    assert!(light > Some(200) && dark < Some(50), "{light:?}, {dark:?}");
}

#[test]
fn what_the_builder_writes_is_accepted() {
    let sandbox = class(
        "static int count;
        public static void main(String[] args) {
            count = 1;
            count = 2;
            if (count < 0)
                count = 3;
            if (count < 0)
                count = 4;
            assert count > 0;
        }",
    );
    let mut browser = shown(&sandbox, "A.java", 0, "builder");
    let verdict = |browser: &mut Browser| {
        let names = browser.texts(".texts h2");
        sandbox.write(&names[0], browser.text("#prop"));
        sandbox.write(&names[1], browser.text("#toml"));
        let report = sandbox.json("verify");
        let results = report["results"].as_array().unwrap_or_else(|| panic!("{report}"));
        let rule = results.iter().find(|result| result["property"] == "rule");
        rule.unwrap_or_else(|| panic!("{report}"))["verdict"].as_str().unwrap().to_owned()
    };
    (1..=4).for_each(|count| browser.click(".pointable", &format!("count = {count}")));
    browser.click("button", "Add a property");
    browser.choose("A.count", 1);
    browser.evaluate("document.querySelector('input[name=all]').click()");
    assert_has(&mut browser, "#prop", "bind A.count : Signs;");
    for (predicate, expected) in [(0, "violated"), (2, "holds")] {
        browser.choose("P", predicate);
        assert_eq!(verdict(&mut browser), expected);
    }
    for (pattern, scope) in [(1, 1), (2, 2), (3, 3), (4, 4), (5, 0)] {
        browser.choose("Pattern", pattern);
        browser.choose("Scope", scope);
        assert_ne!(verdict(&mut browser), "unknown");
    }

    browser.choose("P", 0);
    browser.activate("Add a link to S");
    for (link, expected) in [(1, "holds"), (2, "violated")] {
        browser.choose("S, link 2", link);
        assert_eq!(verdict(&mut browser), expected);
    }
    assert_has(&mut browser, "#prop", "a_6, a_8 respond to a_5 globally;");

    browser.choose("Pattern", 6);
    for (formula, fault) in
        [("<> (a_5", "lacks a )"), ("<> a5", "no predicate"), ("a_5 a_6", "operator")]
    {
        browser.enter("Formula", formula);
        assert_has(&mut browser, "[role=alert]", fault);
        assert!(browser.texts("a[download]").is_empty());
    }
    browser.enter("Formula", "(!a_6 U a_5) && [] !");
    browser.click(".keypad button", "a_10");
    assert_eq!(verdict(&mut browser), "holds");
}

#[test]
fn the_builder_changes_no_property_unasked_and_keeps_its_draft() {
    let sandbox = main("int a = 1;\nint b = 2;\nint c = 3;");
    let mut browser = shown(&sandbox, "A.java --check assertion", 0, "builder");
    browser.click(".pointable", "int a");
    browser.click("button", "Add a property");
    browser.choose("Pattern", 5);
    let first = "property rule = a_4 responds to a_4 globally;";
    ["int b", "int c"].into_iter().for_each(|line| browser.click(".pointable", line));
    assert_has(&mut browser, "#prop", first);
    browser.activate("Remove a_4");
    assert_has(&mut browser, "[role=alert]", "a_4 is kept, since it is used by rule");
    browser.activate("Remove a_5");
    browser.click("button", "Add a property");
    browser.choose("Pattern", 6);
    browser.enter("Name", "last");
    let expected = format!(
        "predicate a_4 = at A.java:4;\npredicate last = at A.java:6;\n\n\
        {first}\nproperty rule_2 = ltl [] (a_4 -> <> last);\n"
    );
    assert_eq!(browser.text("#prop"), expected);
    assert_readable(&mut browser);
    browser.open(&sandbox.path("r.html"), "builder");
    assert_eq!(browser.text("#prop"), expected);

    // A name that is typed before a predicate has it follows that predicate too.
    browser.enter("Formula", "<> soon");
    ["soon", "later"].into_iter().for_each(|name| {
        browser.evaluate("document.activeElement.blur()");
        browser.enter("Name", name);
    });
    assert_has(&mut browser, "#prop", "rule_2 = ltl <> later;");

    // Its lines would mean something else once the source has changed.
    sandbox.write("A.java", format!("\n{}", sandbox.read("A.java")));
    show(&mut browser, &sandbox, "A.java --check assertion", 0, "builder");
    assert_eq!(browser.text("#prop"), "");
}

#[test]
fn a_report_never_takes_the_place_of_an_input() {
    let sandbox = examples(&["java/Bank.java", "java/Doors.java"]);
    assert_eq!(codes(&sandbox.json("verify --report Bank.java Doors.java")), ["E0001"]);
    assert_eq!(sandbox.read("Bank.java"), project_file("examples/java/Bank.java"));
}

#[test]
fn a_report_says_why_nothing_was_checked() {
    let mut browser = shown(&class("int wrong = ;"), "A.java", 2, "");
    assert_has(&mut browser, ".diagnostic.error", "illegal start of expression");
}
