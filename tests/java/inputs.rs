//! Sources, folders, class files and jars, and what is said when they are wrong.

use std::fs;
use std::os::unix::fs::MetadataExt;

use fastrand::Rng;
use serde_json::Value;

use crate::programs::{compiled, main, violated};
use crate::sandbox::{Run, Sandbox, codes, project_file};
use crate::seeds::seeds;

const APP: &str = "package org.app;
public class App {
    public static void main(String[] args) {
        assert org.lib.Limit.most() > args.length;
    }
}";

fn limit(most: u32) -> String {
    format!(
        "package org.lib; public class Limit {{ public static int most() {{ return {most}; }} }}"
    )
}

fn project() -> Sandbox {
    let sandbox = Sandbox::with("src/org/app/App.java", APP);
    sandbox.write("src/org/lib/Limit.java", limit(1));
    sandbox
}

#[track_caller]
fn refusal(report: &Value, code: &str, mention: &str) {
    assert_eq!((&report["verdict"], codes(report)), (&"error".into(), vec![code]), "{report}");
    assert!(report["diagnostics"].to_string().contains(mention), "{report}");
}

#[test]
fn every_form_of_a_program_gives_the_same_answer() {
    let sandbox = project();
    sandbox.run("javac", "-g -d out src/org/app/App.java src/org/lib/Limit.java");
    sandbox.run("jar", "cfe app.jar org.app.App -C out org/app");
    fs::create_dir(sandbox.path("lib")).unwrap();
    sandbox.run("jar", "cf lib/lib.jar -C out org/lib");
    for inputs in [
        "src",
        "src/org/app/App.java",
        "out",
        "out/org/app/App.class",
        "app.jar lib/lib.jar",
        "app.jar --classpath lib/*",
        "lib/lib.jar --classpath app.jar --main org.app.App",
        "out --main App",
    ] {
        assert_eq!(violated(&sandbox.json(&format!("verify {inputs}"))), "", "{inputs}");
        let place =
            &sandbox.json(&format!("verify {inputs} -- one"))["results"][0]["violations"][0];
        assert!(
            place["file"].as_str().unwrap().ends_with("org/app/App.java") && place["line"] == 4,
            "{inputs}: {place}"
        );
    }
    refusal(&sandbox.json("verify app.jar"), "E0219", "org.lib.Limit");
    refusal(&sandbox.json("verify app.jar --classpath lib.jar"), "E0002", "lib.jar");
    assert_eq!(sandbox.list("src/org/app"), ["App.java"]);
}

#[test]
fn class_files_are_kept_until_a_source_changes() {
    let sandbox = project();
    sandbox.basl("verify src/org/app/App.java").expect(0);
    let stored =
        || fs::metadata(sandbox.path("cache").join(&sandbox.list("cache")[0])).unwrap().ino();
    let first = stored();
    sandbox.basl("verify src/org/app/App.java").expect(0);
    assert_eq!((sandbox.list("cache").len(), stored()), (1, first));
    // It is not named, and `javac` finds it by itself.
    sandbox.write("src/org/lib/Limit.java", limit(0));
    sandbox.basl("verify src/org/app/App.java").expect(1);
}

#[test]
fn the_main_class_is_found_or_asked_for() {
    let with_main = |name: &str| {
        (name.to_owned(), format!("class {name} {{ public static void main(String[] a) {{ }} }}"))
    };
    let sandbox = compiled(&[
        with_main("First"),
        with_main("Second"),
        ("None".into(), "class None { }".into()),
    ]);
    refusal(&sandbox.json("verify out"), "E0218", "`First` or `Second`");
    refusal(&sandbox.json("verify out --main Secund"), "E0218", "did you mean `Second`");
    refusal(&sandbox.json("verify out/None.class"), "E0218", "no class has");
    sandbox.basl("verify out --main Second").expect(0);
}

#[test]
fn errors_of_javac_point_into_the_source() {
    let report = main("String é = \"😀\"; int a = missing;\n\tint b = \"\";").json("verify A.java");
    let place = |diagnostic: &Value| {
        (diagnostic["line"].as_u64().unwrap(), diagnostic["column"].as_u64().unwrap())
    };
    assert_eq!(
        report["diagnostics"].as_array().unwrap().iter().map(place).collect::<Vec<_>>(),
        [(4, 25), (5, 10)]
    );
    assert_eq!(report["diagnostics"][0]["notes"][0], "symbol: variable missing");
}

#[test]
fn a_name_stays_a_name() {
    let sandbox = Sandbox::with(
        "-é \"@'\\/A.java",
        b"class A { /* \xe9 */ public static void main(String[] a) { assert false; } }",
    );
    Run::of(sandbox.basl_command("verify").arg("./-é \"@'\\")).expect(1);
}

#[test]
fn a_missing_jdk_gets_the_way_to_install_one() {
    let sandbox = main("");
    for home in ["", "nowhere"] {
        let run =
            Run::of(sandbox.basl_command("verify A.java").env("PATH", "").env("JAVA_HOME", home))
                .expect(2);
        assert!(
            run.stderr.contains("E0007") && run.stderr.contains("apt-get install"),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn flags_that_do_not_apply_are_refused() {
    let sandbox = main("");
    sandbox.write("a.spad", "process P; init P; bad b = 0;");
    for words in [
        "verify A.java --depth 2",
        "verify a.spad --all",
        "verify A.java a.spad",
        "check A.java",
        "extract A.java -o A.java",
    ] {
        refusal(&sandbox.json(words), "E0001", "");
    }
    refusal(&sandbox.json("verify A.java --check dedlock"), "E0001", "did you mean `deadlock`");
}

#[test]
fn a_class_file_that_is_newer_than_the_jdk_is_refused() {
    let source = "class A { public static void main(String[] args) { new B(); } } class B {}";
    let sandbox = compiled(&[("A".into(), source.into())]);
    let mut bytes = fs::read(sandbox.path("out/B.class")).unwrap();
    bytes[7] += 1;
    sandbox.write("out/B.class", &bytes);
    // Beyond the newest JDK the version is not known at all.
    let cause = if bytes[7] > 69 { "which is not known" } else { "which is newer than JDK" };
    for words in ["verify out/A.class", "verify out"] {
        for text in ["B.class", cause] {
            refusal(&sandbox.json(words), "E0009", text);
        }
    }
}

#[test]
fn no_damaged_class_file_makes_it_panic() {
    let sandbox = compiled(&[("Pipeline".into(), project_file("examples/java/Pipeline.java"))]);
    let whole = fs::read(sandbox.path("out/Pipeline.class")).unwrap();
    let verify = |file: &str, bytes: &[u8]| {
        sandbox.write(file, bytes);
        sandbox.json(&format!("verify {file} --timeout 0.3 --memory 50 -- 1"))
    };
    refusal(&verify("out/Pipeline.class", &whole[..whole.len() / 2]), "E0008", "Pipeline.class");
    refusal(
        &verify("out/Pipeline.class", &[&whole[..7], &[99], &whole[8..]].concat()),
        "E0009",
        "version 99",
    );
    refusal(&verify("a.jar", b"PK\x03\x04"), "E0008", "a.jar");
    for seed in seeds(150) {
        let (mut bytes, rng) = (whole.clone(), &mut Rng::with_seed(seed));
        // The code is in the second half, after the constants.
        let at = rng.usize(if seed % 3 == 0 { 8 } else { bytes.len() / 2 }..bytes.len());
        bytes[at] = if rng.bool() { rng.u8(..) } else { bytes[at] ^ 1 << rng.u8(..3) };
        assert!(!codes(&verify("out/Pipeline.class", &bytes)).contains(&"E0006"), "seed {seed}");
    }
}

#[test]
fn a_class_file_that_is_older_than_its_source_gets_a_warning() {
    let sandbox = main("new Object() {};");
    sandbox.run("javac", "-g A.java");
    assert!(codes(&sandbox.json("verify A.class")).is_empty());
    for class in ["A.class", "A$1.class"] {
        fs::File::open(sandbox.path(class)).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        let report = sandbox.json("verify A.class");
        assert_eq!((&report["verdict"], codes(&report)), (&"holds".into(), vec!["W0520"]));
    }
}

#[test]
fn stray_bytes_matter_only_outside_comments() {
    let sandbox = main("assert \"é\".length() == 1 && lib.B.TEXT.equals(\"/*\");");
    let write = |rest: &[u8]| {
        let head =
            b"package lib; // caf\xe9\npublic class B { public static String TEXT = \"/*\";\n";
        sandbox.write("lib/B.java", [head, rest].concat());
    };
    for inputs in ["A.java", "A.java lib/B.java"] {
        write(b"char quote = '\"'; /* \xe9 */ }");
        assert_eq!(violated(&sandbox.json(&format!("verify {inputs}"))), "");
        for (rest, mend) in
            [(&b"String text = \"// \xe9\"; }"[..], "--encoding"), (b"int a = b; }", "javac")]
        {
            write(rest);
            let report = sandbox.json(&format!("verify {inputs}"));
            let last = report["diagnostics"].as_array().unwrap().last().unwrap();
            assert_eq!(
                (&last["file"], &last["line"]),
                (&"lib/B.java".into(), &3.into()),
                "{report}"
            );
            assert!(last["help"].as_str().unwrap().contains(mend), "{report}");
        }
    }
}

#[test]
fn the_encoding_says_how_sources_are_compiled_and_shown() {
    let source =
        b"class A { public static void main(String[] a) { assert \"\xe9\".charAt(0) == 233; } }";
    let sandbox = Sandbox::with("A.java", source);
    sandbox.basl("verify A.java --encoding ISO-8859-1").expect(0);
    sandbox.write("basl.toml", "inputs = [\"A.java\"]\nencoding = \"windows-1251\"");
    let shown = sandbox.basl("verify").expect(1).shown();
    assert!(shown.contains("assert \"й\""), "{shown}");
    sandbox.basl("verify A.java").expect(2);
    sandbox.basl("verify A.java --encoding nonsense").expect(2);
}

#[test]
fn a_full_cache_evicts_what_has_gone_unused_for_longest() {
    let sandbox = main("");
    sandbox.basl("verify A.java").expect(0);
    let used = sandbox.list("cache").remove(0);
    let (old, newer) = ("0".repeat(64), "1".repeat(64));
    for (name, seconds) in [(&*used, 0), ("notes", 1), (&old, 2), (&newer, 3)] {
        let path = sandbox.path("cache").join(name);
        let file = fs::File::options().append(true).create(true).open(path).unwrap();
        if name != used {
            file.set_len(150 << 20).unwrap();
        }
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds)).unwrap();
    }
    sandbox.basl("verify A.java").expect(0);
    sandbox.basl("verify A.java --release 11").expect(0);
    let left = sandbox.list("cache");
    let kept = [&*used, "notes", &old, &newer].map(|name| left.contains(&name.to_owned()));
    assert_eq!((kept, left.len()), ([true, true, false, true], 4));
}
