//! Programs in a newer Java, run on the JDK 25 whose home is in `NEWER_JDK`.

use std::path::PathBuf;

use serde_json::Value;

use crate::programs::{class, main, programs, verify, violated};
use crate::sandbox::{Run, Sandbox, codes};
use crate::suites;

fn home() -> PathBuf {
    let home = std::env::var_os("NEWER_JDK");
    home.expect("NEWER_JDK must be the home of a JDK 25, which `./x test` installs").into()
}

/// A sandbox with these classes' sources, and their class files in `out`.
fn compiled(programs: &[(String, String)]) -> Sandbox {
    let sandbox = Sandbox::new();
    programs.iter().for_each(|(name, source)| sandbox.write(&format!("{name}.java"), source));
    let files: Vec<_> = programs.iter().map(|(name, _)| format!("{name}.java")).collect();
    sandbox.run(home().join("bin/javac"), &format!("-g -d out {}", files.join(" ")));
    sandbox
}

fn report(sandbox: &Sandbox, words: &str) -> Value {
    let mut command = sandbox.basl_command(&format!("{words} --format json"));
    let run = Run::of(command.env("JAVA_HOME", home()));
    serde_json::from_str(&run.stdout).expect(&run.stdout)
}

/// Each ends by throwing, since only the trace of a violation has the output.
#[test]
fn each_prints_what_it_does_on_the_virtual_machine() {
    let all = programs("modern");
    assert!(all.len() >= 4);
    let sandbox = compiled(&all);
    for (name, _) in all {
        let mut java = sandbox.command(home().join("bin/java"), &format!("-ea -cp out {name}"));
        let expected = Run::of(&mut java).expect(1).stdout;
        let report = report(&sandbox, &verify(&name, "--check exception"));
        let result = &report["results"][0];
        assert_eq!(result["message"], "java.lang.Error: end", "{name}: {}", report["diagnostics"]);
        assert_eq!(result["output"], expected, "{name}");
    }
}

#[test]
fn virtual_threads_interleave() {
    for (guard, expected) in [("new Object()", "assertion"), ("count", "")] {
        let sandbox = main(&format!(
            "int[] count = {{0}};
            Runnable task = () -> {{ synchronized ({guard}) {{ count[0]++; }} }};
            Thread other = Thread.startVirtualThread(task);
            Thread.startVirtualThread(task).join();
            other.join();
            assert count[0] == 2;"
        ));
        assert_eq!(violated(&report(&sandbox, "verify A.java --check assertion")), expected);
    }
}

/// With one processor, the JVM hangs in just the cases that are violated.
#[test]
fn a_virtual_thread_that_spins_can_keep_another_from_running() {
    for (spin, expected) in [
        ("Thread.onSpinWait();", "ends"),
        ("synchronized (args) {}", "ends"),
        ("Thread.yield();", ""),
        ("java.util.concurrent.locks.LockSupport.parkNanos(1000);", ""),
        ("System.out.println();", ""),
    ] {
        let sandbox = class(&format!(
            "static volatile boolean isDone;
            public static void main(String[] args) throws Exception {{
                Thread.startVirtualThread(() -> {{ while (!isDone) {{ {spin} }} }});
                Thread.startVirtualThread(() -> isDone = true).join();
            }}"
        ));
        sandbox.write("a.prop", "predicate done = A.isDone;\nproperty ends = done exists;\n");
        assert_eq!(violated(&report(&sandbox, "verify A.java --prop a.prop")), expected, "{spin}");
    }
}

#[test]
fn a_condition_on_a_jdk_that_junit_lacks_is_unknown() {
    let sandbox = suites::suite(
        "import org.junit.jupiter.api.condition.*;
        class T { @Test @EnabledOnJre(JRE.OTHER) void on() {} @Test @DisabledOnJre(JRE.OTHER) void off() {} }",
    );
    assert_eq!(codes(&report(&sandbox, &suites::verify("T.java", ""))), ["E0415"; 2]);
}

#[test]
fn a_release_that_is_newer_than_the_jdk_is_refused() {
    let sandbox = main("");
    sandbox.write("older/release", "JAVA_VERSION=\"21\"\n");
    std::os::unix::fs::symlink(home().join("lib"), sandbox.path("older/lib")).unwrap();
    let mut command = sandbox.basl_command("verify A.java --release 25");
    let shown = Run::of(command.env("JAVA_HOME", "older")).expect(2).shown();
    assert!(shown.contains("`--release 25` is newer than JDK 21"), "{shown}");
}
