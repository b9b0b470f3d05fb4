//! The report page, in a real browser.

use serde_json::json;

use crate::browser::Browser;
use crate::programs::class;
use crate::sandbox::{Sandbox, codes, project_file};

fn examples(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in names {
        sandbox.write(name.rsplit('/').next().unwrap(), project_file(&format!("examples/{name}")));
    }
    sandbox
}

fn shown(sandbox: &Sandbox, words: &str, code: i32, view: &str) -> Browser {
    sandbox.basl(&format!("verify --report r.html {words}")).expect(code);
    let mut browser = Browser::start();
    browser.open(&sandbox.path("r.html"), view);
    browser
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
fn a_witness_shows_its_term() {
    let sandbox = examples(&["systems/bluetooth-1.spad"]);
    let mut browser = shown(&sandbox, "bluetooth-1.spad", 1, "trace");
    assert!(!browser.text(".tree").contains("Crash"));
    browser.press("End");
    assert!(browser.texts(".tree .leaf").contains(&"Crash".to_owned()));
    assert!(!browser.texts(".line.current").is_empty());
}

#[test]
fn a_protocol_shows_its_variables_and_its_invariant() {
    let sandbox = examples(&["systems/moesi-1.spad"]);
    let mut browser = shown(&sandbox, "moesi-1.spad", 1, "trace");
    browser.press("End");
    assert_eq!(browser.texts(".variables td"), ["true"]);
    let mut browser = shown(&sandbox, "moesi-1.spad", 1, "overview");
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
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        browser.call("Emulation.setEmulatedMedia", features);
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
