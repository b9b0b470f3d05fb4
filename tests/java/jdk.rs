//! The JDK's own classes: how they are linked, what the boot leaves, and the heap that a run begins with.

use serde_json::Value;

use crate::programs::{class, main, violated};
use crate::sandbox::{Sandbox, codes, project_file};

fn states(report: &Value) -> u64 {
    report["results"][0]["states"].as_u64().unwrap()
}

#[test]
fn a_property_is_unset_unless_it_is_given() {
    let sandbox =
        main("assert Integer.getInteger(\"size\", 3) == 3 : System.getProperty(\"size\");");
    assert_eq!(violated(&sandbox.json("verify A.java")), "");
    let report = sandbox.json("verify A.java --check assertion -Dother=1 -Dsize=0x10");
    assert_eq!(report["results"][0]["message"], "java.lang.AssertionError: 0x10");
    sandbox.write("basl.toml", "inputs = [\"A.java\"]\ndefine = [\"size=4\"]\n");
    assert_eq!(sandbox.json("verify")["verdict"], "violated");
}

#[test]
fn what_ends_a_run_heads_the_reason() {
    let sandbox = main("if (System.nanoTime() % 2 == 0) {\nSystem.in.read();\n}");
    let report = sandbox.json("verify A.java");
    assert_eq!(codes(&report), ["E0405"]);
    assert!(
        report["results"][0]["reason"].as_str().unwrap().contains("standard input"),
        "{report}"
    );
}

/// Only one schedule in many gets to the formatting, which is a long way into the JDK.
const RARE: &str = "static volatile int step;
    public static void main(String[] args) {
        new Thread(() -> { for (int i = 0; i < 12; i++) { if (step == 2 * i) { step++; } } }).start();
        for (int i = 0; i < 12; i++) { if (step == 2 * i + 1) { step++; } }
        assert step < 24 || String.format(\"%05d\", step).equals(args[0]);
    }";

#[test]
fn what_only_a_rare_run_needs_is_linked() {
    let sandbox = class(RARE);
    for (argument, verdict) in [("00024", "holds"), ("24", "violated")] {
        let report = sandbox.json(&format!("verify A.java --save-trace a.trace -- {argument}"));
        assert_eq!(report["verdict"], verdict, "{report}");
        sandbox.basl(&format!("extract A.java -o a.bir -- {argument}")).expect(0);
        assert_eq!(sandbox.json("verify a.bir")["verdict"], verdict);
    }
    let replayed = sandbox.json("verify A.java --check assertion --replay a.trace -- 24");
    assert_eq!((codes(&replayed), states(&replayed)), (vec!["E0310"], 0));
}

const CELLS: &str = "static class Cell { int value; volatile Cell next; }
    static Cell chain(int length) {
        Cell first = null;
        for (int i = 0; i < length; i++) { Cell cell = new Cell(); cell.next = first; first = cell; }
        return first;
    }";

#[test]
fn objects_that_are_left_alone_add_no_state() {
    let sandbox = class(&format!(
        "{CELLS} static Cell unused; static volatile Cell top;
        public static void main(String[] args) {{
            unused = chain(Integer.parseInt(args[0]));
            Runnable push = () -> {{ Cell cell = new Cell(); cell.next = top; top = cell; assert unused.value == 0; }};
            new Thread(push).start();
            push.run();
            assert top != null;
        }}"
    ));
    let [small, large] =
        [100, 100_000].map(|size| sandbox.json(&format!("verify A.java --no-slice -- {size}")));
    assert_eq!((violated(&large), states(&large)), (String::new(), states(&small)));
}

/// The queue's first cells are pinned. If they were kept once they are garbage, all later ones would be.
#[test]
fn a_pinned_object_that_is_written_can_become_garbage() {
    let sandbox = class(&format!(
        "{CELLS} static volatile Cell head;
        public static void main(String[] args) {{
            head = chain(60);
            new Thread(() -> {{
                while (true) {{
                    Cell last = head;
                    while (last.next != null) {{ last = last.next; }}
                    last.next = new Cell();
                    head = head.next;
                }}
            }}).start();
        }}"
    ));
    assert_eq!(violated(&sandbox.json("verify A.java --no-slice --timeout 60")), "");
}

#[test]
fn a_write_deep_in_the_pinned_heap_is_kept() {
    let sandbox = class(&format!(
        "{CELLS} static Cell last(Cell cell) {{ return cell.next == null ? cell : last(cell.next); }}
        static void add(Cell first) {{ last(first).value++; }}
        public static void main(String[] args) throws Exception {{
            Cell first = chain(Integer.parseInt(args[0]));
            Thread other = new Thread(() -> {{ synchronized (first) {{ add(first); }} }});
            other.start();
            synchronized (args.length > 1 ? args : first) {{ add(first); }}
            other.join();
            assert last(first).value == 2;
        }}"
    ));
    for length in [2, 200] {
        let verify = |more| {
            sandbox
                .json(&format!("verify A.java --no-slice --without quick --all -- {length} {more}"))
        };
        assert_eq!([violated(&verify("")), violated(&verify("unlocked"))], ["", "assertion race"]);
    }
}

/// The heap is built beside a thread. Two more push onto a stack, and then each adds to the last cell.
fn late_heap() -> Sandbox {
    class(&format!(
        "{CELLS} static Cell first; static volatile Cell top; static volatile boolean isAwake;
        static void work(Cell last, Object lock) {{
            for (int i = 1; i <= 4; i++) {{ Cell cell = new Cell(); cell.value = i; cell.next = top; top = cell; }}
            synchronized (lock) {{ last.value++; }}
        }}
        static Cell last() {{ Cell cell = first; while (cell.next != null) {{ cell = cell.next; }} return cell; }}
        public static void main(String[] args) throws Exception {{
            new Thread(() -> isAwake = true).start();
            first = chain(Integer.parseInt(args[0]));
            Cell last = last();
            Thread other = new Thread(() -> work(last, first));
            other.start();
            work(last, args.length > 1 ? args : first);
            other.join();
            assert last().value == 2 && top.value == 4;
        }}"
    ))
}

/// The search begins again once more, with a reserve.
#[test]
fn a_heap_that_is_built_beside_a_thread_is_pinned_and_adds_no_state() {
    let sandbox = late_heap();
    let [small, large] = [2, 2000].map(|length| {
        sandbox.json(&format!("verify A.java --no-slice --without quick --stats -- {length}"))
    });
    assert_eq!(large["verdict"], "holds");
    let restarts = |report: &Value| report["results"][0]["restarts"].as_u64().unwrap();
    assert_eq!((states(&large), restarts(&large)), (states(&small), restarts(&small) + 1));
}

#[test]
fn a_write_to_a_heap_that_is_built_beside_a_thread_is_kept() {
    let flags = "--no-slice --without quick --check assertion";
    let report = late_heap().json(&format!("verify A.java {flags} -- 2000 unlocked"));
    assert_eq!(violated(&report), "assertion");
}

#[test]
fn a_model_and_a_trace_of_the_first_release_still_open() {
    let sandbox = Sandbox::with("a.bir", project_file("tests/java/stored/boxed.bir"));
    sandbox.write("a.trace", project_file("tests/java/stored/boxed.trace"));
    for flags in ["", "--replay a.trace"] {
        let report = sandbox.json(&format!("verify a.bir --check assertion {flags}"));
        assert_eq!(codes(&report), ["E0310"]);
        assert_eq!(report["results"][0]["message"], "java.lang.AssertionError: count is 1");
    }
}
