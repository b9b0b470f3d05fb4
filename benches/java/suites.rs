//! JUnit tests, pools of threads, and the two schedulers of the random search.

use super::summary;
use crate::examples::verify;
use crate::measure::{BASL, Bench};

const JARS: [&str; 4] =
    ["junit-jupiter-api", "junit-platform-commons", "opentest4j", "apiguardian-api"];
const SEEDS: u64 = 5;

/// What two threads share, what each does, and what must then be `SUM`.
const WORKS: [(&str, &str, &str); 10] = [
    ("new AtomicInteger()", "it.addAndGet(n)", "it.get()"),
    ("new LongAdder()", "it.add(n)", "it.intValue()"),
    ("new int[1]", "synchronized (it) { it[0] += n; }", "it[0]"),
    (
        "new ConcurrentHashMap<String, Integer>()",
        "it.merge(\"k\", n, Integer::sum)",
        "it.get(\"k\")",
    ),
    ("new ConcurrentLinkedQueue<Integer>()", "it.add(n)", "it.poll() + it.poll()"),
    ("new ArrayBlockingQueue<Integer>(2)", "it.add(n)", "it.take() + it.take()"),
    ("new CopyOnWriteArrayList<Integer>()", "it.add(n)", "it.get(0) + it.get(1)"),
    ("new Semaphore(0)", "it.release(n)", "it.availablePermits()"),
    ("new AtomicReference<>(0)", "it.updateAndGet(old -> old + n)", "it.get()"),
    ("new LinkedBlockingDeque<Integer>()", "it.push(n)", "it.pop() + it.pop()"),
];
/// Ways to run `work` on 1 and on `OTHER` at once.
const RUNNERS: [&str; 5] = [
    "Thread t = new Thread(() -> work.accept(1)); t.start(); work.accept(OTHER); t.join();",
    "var pool = Executors.newFixedThreadPool(2); var a = pool.submit(() -> work.accept(1)); \
     var b = pool.submit(() -> work.accept(OTHER)); a.get(); b.get(); pool.shutdown();",
    "var done = new CountDownLatch(1); \
     new Thread(() -> { work.accept(1); done.countDown(); }).start(); \
     work.accept(OTHER); done.await();",
    "var stage = CompletableFuture.runAsync(() -> work.accept(1), task -> new Thread(task).start()); \
     work.accept(OTHER); stage.join();",
    "var task = new FutureTask<>(() -> work.accept(1), 0); new Thread(task).start(); \
     work.accept(OTHER); task.get();",
];

/// A class with a test for each of the works.
fn test_class(number: usize, other: i32) -> String {
    let runner = RUNNERS[number].replace("OTHER", &other.to_string());
    let test = |(at, (shared, work, sum)): (usize, &(&str, &str, &str))| {
        format!(
            "@Test void test{at}() throws Exception {{\n var it = {shared};\n \
             java.util.function.IntConsumer work = n -> {{ {work}; }};\n {runner}\n \
             assertEquals({}, (int) ({sum}));\n}}\n",
            1 + other
        )
    };
    format!(
        "import static org.junit.jupiter.api.Assertions.assertEquals;\n\
         import java.util.concurrent.*;\nimport java.util.concurrent.atomic.*;\n\
         import org.junit.jupiter.api.Test;\nclass Test{number} {{\n{}}}\n",
        String::from_iter(WORKS.iter().enumerate().map(test))
    )
}

/// Fifty tests from class files: at first, unchanged, and after an edit to ten of them.
pub fn suite(bench: &Bench) {
    let class_path = JARS.map(|jar| format!("/usr/share/java/{jar}.jar")).join(":");
    let compile = |number, other| {
        bench.write(&format!("Test{number}.java"), &test_class(number, other));
        bench.median(1, "javac", &format!("-g -cp {class_path} -d classes Test{number}.java"));
    };
    (0..RUNNERS.len()).for_each(|number| compile(number, 2));
    let words = format!("verify classes --classpath {class_path}");
    println!("  on one core: {}", bench.cold(1, &format!("{words} --jobs 1")));
    let first = bench.cold(3, &words);
    println!("  {}: {first}", first.output.lines().find(|line| line.contains("tests:")).unwrap());
    println!("  unchanged: {}", bench.median(3, BASL, &words));
    compile(0, 3);
    println!("  ten changed: {}", bench.median(1, BASL, &words));
}

/// Four threads and ten tasks, beside the JDK's bytecode.
pub fn pool(bench: &Bench) {
    let ways = [
        ("execute", "pool.execute(count::incrementAndGet)", ""),
        ("submit", "pool.submit(count::incrementAndGet)", ""),
        (
            "get",
            "all.add(pool.submit(() -> { count.incrementAndGet(); }))",
            "for (var one : all) one.get();",
        ),
    ];
    for (name, hand_in, wait) in ways {
        let source = format!(
            "import java.util.concurrent.*; class Pool {{
               public static void main(String[] args) throws Exception {{
                 var pool = Executors.newFixedThreadPool(4);
                 var count = new java.util.concurrent.atomic.AtomicInteger();
                 var all = new java.util.ArrayList<Future<?>>();
                 for (int task = 0; task < 10; task++) {hand_in};
                 {wait}
                 pool.shutdown();
                 assert pool.awaitTermination(1, TimeUnit.MINUTES) && count.get() == 10;
             }} }}"
        );
        bench.write("Pool.java", &source);
        bench.median(1, "javac", "-g -d classes Pool.java");
        println!("  {name}: {}", summary(&verify(bench, 1, "--timeout 60", "Pool")));
    }
    let bytecode = verify(bench, 1, "--timeout 20 --without models", "Pool");
    println!("  without models: {}", bytecode.result["reason"]);
}

/// How many runs, of every buggy program with each seed, find the bug without storing states.
pub fn sampling(bench: &Bench) {
    for (folder, arguments) in [("corpus", ""), ("long", " -- 1000")] {
        let mut programs = super::jdk::copy(bench, &format!("../tests/java/{folder}"));
        let is_plain_bug =
            |header: &str| !header.contains("; with") && !header.ends_with("nothing");
        programs.retain(|(_, source)| source.lines().next().is_some_and(is_plain_bug));
        super::jdk::compile(bench, "", &programs);
        for (title, flag) in [("PCT", " --without pos"), ("POS", " --without pct"), ("both", "")] {
            let (mut missed, mut seconds) = (Vec::new(), 0.0);
            for (name, _) in &programs {
                for seed in 0..SEEDS {
                    let words = format!(
                        "verify classes/{name}.class --format short --memory 1 --seed {seed}"
                    );
                    let run = bench.median(1, BASL, &format!("{words}{flag}{arguments}"));
                    seconds += run.seconds;
                    missed.extend((!run.output.contains("violated: ")).then_some(name.as_str()));
                }
            }
            let runs = programs.len() * SEEDS as usize;
            println!("  {folder}, {title}: {} of {runs} in {seconds:.1} s", runs - missed.len());
            missed.dedup();
            missed.iter().for_each(|name| println!("    missed {name}"));
        }
    }
}
