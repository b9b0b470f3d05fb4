//! What a program and its libraries find of the machine that they run on.

use crate::programs::{class, main, violated};
use crate::sandbox::Sandbox;

/// A sandbox whose `A.java` has these statements, and whose `lib.jar` has `Lib` with these members.
fn with_library(members: &str, statements: &str) -> Sandbox {
    let sandbox = main(statements);
    sandbox.write("lib/Lib.java", format!("public class Lib {{ {members} }}"));
    sandbox.run("javac", "-d lib/out lib/Lib.java");
    sandbox.run("jar", "cf lib.jar -C lib/out .");
    sandbox
}

const VERIFY: &str = "verify A.java --classpath lib.jar --check assertion";
const COUNT: &str =
    "public static int count() { return Runtime.getRuntime().availableProcessors(); }";

#[test]
fn a_library_sees_one_processor_and_many() {
    for claim in ["Lib.count() > 1", "Lib.count() < 8"] {
        let sandbox = with_library(COUNT, &format!("assert {claim};"));
        assert_eq!(violated(&sandbox.json(VERIFY)), "assertion", "{claim}");
    }
}

#[test]
fn libraries_and_pools_see_the_same_processors() {
    let statements = "int common = java.util.concurrent.ForkJoinPool.getCommonPoolParallelism();
        assert common == Math.max(1, Lib.count() - 1);
        assert new java.util.concurrent.ForkJoinPool().getParallelism() == Lib.count();";
    assert_eq!(violated(&with_library(COUNT, statements).json(VERIFY)), "");
}

#[test]
fn a_pool_without_a_size_may_have_one_thread() {
    let sandbox = main("assert new java.util.concurrent.ForkJoinPool().getParallelism() > 1;");
    assert_eq!(violated(&sandbox.json("verify A.java --check assertion")), "assertion");
}

#[test]
fn either_of_two_methods_may_come_first() {
    let members = "interface Steps { void begin(); void run(); }
        public static String nameAt(int i) { return Steps.class.getDeclaredMethods()[i].getName(); }";
    for (claim, expected) in [
        ("Lib.nameAt(0).equals(\"begin\")", "assertion"),
        ("Lib.nameAt(0).equals(\"run\")", "assertion"),
        ("!Lib.nameAt(0).equals(Lib.nameAt(1))", ""),
    ] {
        let sandbox = with_library(members, &format!("assert {claim};"));
        assert_eq!(violated(&sandbox.json(VERIFY)), expected, "{claim}");
    }
}

#[test]
fn the_environment_and_the_host_are_as_given() {
    let members = "public static String describe() throws Exception {
        return System.getenv(\"MODE\") + System.getenv().get(\"MODE\")
            + java.net.InetAddress.getLocalHost().getHostName();
    }";
    let sandbox = with_library(members, "assert Lib.describe().equals(args[0]);");
    for flags in ["-- nullnulllocalhost", "-Denv.MODE=a -Denv.HOSTNAME=b -- aab"] {
        assert_eq!(violated(&sandbox.json(&format!("{VERIFY} {flags}"))), "", "{flags}");
    }
    let sandbox = main("assert !\"b\".equals(System.getenv(\"MODE\"));");
    assert_eq!(sandbox.json("verify A.java")["verdict"], "unknown");
    assert_eq!(violated(&sandbox.json("verify A.java -Denv.MODE=a")), "");
}

#[test]
fn nothing_is_proved_of_a_file_or_a_stack_that_a_library_looks_at() {
    for (answer, words) in [
        ("new java.io.File(\"/etc/passwd\").exists()", "a file was taken to be missing"),
        ("new Exception().getStackTrace().length > 0", "the frames of a stack trace"),
        ("new Error().getStackTrace().length > 0", "a stack trace was taken to be empty"),
    ] {
        let members = format!("public static boolean finds() {{ return {answer}; }}");
        let report = with_library(&members, "assert !Lib.finds();").json(VERIFY);
        assert_eq!(report["verdict"], "unknown", "{answer}");
        assert!(report["results"][0]["reason"].as_str().unwrap().contains(words), "{report}");
    }
}

#[test]
fn a_thread_can_starve_at_the_stream_to_which_another_prints() {
    for (stream, expected) in [("out", "ends"), ("err", "")] {
        let sandbox = class(&format!(
            "static volatile boolean isDone;
            public static void main(String[] args) {{
                new Thread(() -> {{ System.{stream}.println(); isDone = true; }}).start();
                while (!isDone) {{ System.out.println(); }}
            }}"
        ));
        sandbox.write("a.prop", "predicate done = A.isDone;\nproperty ends = done exists;\n");
        assert_eq!(violated(&sandbox.json("verify A.java --prop a.prop")), expected, "{stream}");
    }
}
