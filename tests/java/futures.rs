//! The warning for an exception that ends in a future which nobody reads.

use crate::programs::{compiled, verify};

/// Each is the body of `main`. A line that must be warned of ends in `// unread`.
const PROGRAMS: &[&str] = &[
    "pool.submit(() -> 1 / args.length); // unread",
    "new FutureTask<>(() -> { throw new Trouble(); }).run(); // unread",
    "Future<?> task = pool.submit(() -> 1 / args.length);
     try { task.get(); } catch (ExecutionException read) {}
     pool.submit(() -> 2 / args.length); // unread",
    "Future<?> task = pool.submit(() -> 1 / args.length); // unread
     try { if (basl.Verify.choose()) task.get(); } catch (ExecutionException read) {}",
    "pool.submit(() -> 1).cancel(true);",
    "pool.invokeAll(java.util.List.of(() -> 1 / args.length)); // unread",
    "new FutureTask<>(() -> 1 / args.length).run(); System.exit(0); // unread",
    "CompletableFuture.supplyAsync(() -> 1 / args.length, pool).thenApply(n -> n); // unread",
    "CompletableFuture.supplyAsync(() -> 1 / args.length); // unread",
    "CompletableFuture.completedFuture(0).thenApply(n -> 1 / n); // unread",
    "new CompletableFuture<>().completeExceptionally(new Trouble()); // unread",
    "CompletableFuture.supplyAsync(() -> 1 / args.length).thenApply(n -> n).exceptionally(e -> 0);",
    "CompletableFuture.supplyAsync(() -> 1 / args.length, pool).whenComplete((n, e) -> {});",
    "CompletableFuture.supplyAsync(() -> 1 / args.length, pool).handle((n, e) -> 0).join();",
    "var first = CompletableFuture.supplyAsync(() -> 1 / args.length, pool);
     var second = CompletableFuture.supplyAsync(() -> 2 / args.length, pool);
     try { CompletableFuture.allOf(first, second).join(); } catch (CompletionException read) {}",
    "new CompletableFuture<>().cancel(true);",
    "ForkJoinTask.adapt(() -> 1 / args.length).fork().quietlyJoin(); // unread",
    "try { ForkJoinTask.adapt(() -> 1 / args.length).fork().join(); } catch (ArithmeticException read) {}",
    "while (basl.Verify.choose()) new FutureTask<>(() -> 1 / args.length).run(); // unread",
];

fn program(at: usize, body: &str) -> (String, String) {
    let source = format!(
        "import java.util.concurrent.*;
        class P{at} {{
            static class Trouble extends Exception {{}}
            static int shared;
            public static void main(String[] args) throws Exception {{
                ExecutorService pool = Executors.newFixedThreadPool(1);
                {body}
                pool.shutdown();
            }}
        }}"
    );
    (format!("P{at}"), source)
}

#[test]
fn only_an_exception_that_nobody_reads_is_warned_of() {
    let all: Vec<_> = PROGRAMS.iter().enumerate().map(|(at, body)| program(at, body)).collect();
    let sandbox = compiled(&all);
    for (name, source) in &all {
        let marked = (1..).zip(source.lines()).filter(|(_, line)| line.ends_with("// unread"));
        let expected: Vec<_> = marked.map(|(number, _)| format!("{name}.java:{number}")).collect();
        for flags in ["", "--check assertion"] {
            let report = sandbox.json(&verify(name, flags));
            assert_eq!(report["verdict"], "holds", "{source}\n{report}");
            let warnings = report["diagnostics"].as_array().unwrap().iter();
            let places: Vec<_> = warnings
                .filter_map(|found| found["message"].as_str()?.rsplit(' ').next())
                .collect();
            assert_eq!(places, expected, "{flags}\n{source}");
        }
    }
}

#[test]
fn keeping_track_hides_no_race() {
    let body = "Runnable fail = () -> new FutureTask<>(() -> 1 / args.length).run();
        new Thread(() -> { shared = 1; fail.run(); }).start();
        Thread.sleep(1); fail.run(); shared = 2;";
    let report = compiled(&[program(0, body)]).json(&verify("P0", "--check race"));
    assert_eq!(report["verdict"], "violated", "{report}");
}
