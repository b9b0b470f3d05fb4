//! Manifests, and classes that several inputs have, against what `java` does.

use std::fs::{self, File};

use crate::programs::violated;
use crate::sandbox::{Sandbox, codes};

/// Prints what it finds, and fails unless that is its argument.
const APP: &str = r#"public class App {
    public static void main(String[] args) throws Exception {
        String found = Lib.name() + "," + new String(App.class.getResourceAsStream("/r.txt").readAllBytes());
        System.out.print(found);
        assert args.length == 0 || found.equals(args[0]) : found;
    }
}"#;

/// Each of the folders `a`, `b` and `c` has a class `Lib` and a resource that give its name.
fn project() -> Sandbox {
    let sandbox = Sandbox::with("src/App.java", APP);
    for name in ["a", "b", "c"] {
        let source = format!("class Lib {{ static String name() {{ return \"{name}\"; }} }}");
        sandbox.write("lib-src/Lib.java", source);
        sandbox.write(&format!("{name}/r.txt"), name);
        sandbox.run("javac", &format!("-g --release 17 -d {name} lib-src/Lib.java"));
    }
    sandbox.run("javac", "-g --release 17 -cp a -d app src/App.java");
    sandbox
}

/// The manifest is stored as it is written.
fn pack(sandbox: &Sandbox, jar: &str, folder: &str, manifest: &str) {
    sandbox.write(&format!("{folder}/META-INF/MANIFEST.MF"), manifest);
    fs::create_dir_all(sandbox.path(jar).parent().unwrap()).unwrap();
    sandbox.run("jar", &format!("cfM {jar} -C {folder} ."));
}

#[track_caller]
fn agrees_with_java(sandbox: &Sandbox, expected: &str) {
    assert_eq!(sandbox.run("java", "-jar app.jar"), expected);
    assert_eq!(violated(&sandbox.json(&format!("verify app.jar -- {expected}"))), "");
    sandbox.basl("verify app.jar -- other").expect(1);
}

#[test]
fn a_manifests_class_path_is_followed() {
    let sandbox = project();
    pack(&sandbox, "b.jar", "b", "");
    fs::rename(sandbox.path("b.jar"), sandbox.path("b and+.jar")).unwrap();
    pack(&sandbox, "lib/via.jar", "empty", "Class-Path: ../app.jar via.jar ../c/\n");
    sandbox.write("damaged.jar", "no archive");
    let absolute = format!("file:{}/", sandbox.path("c").display());
    for (class_path, expected) in [
        ("missing.jar damaged.jar missing/ c a/", "a,a"),
        ("b%20a\r\n nd+.jar  a/", "b,b"),
        ("lib/via.jar a/", "c,c"),
        (&absolute, "c,c"),
    ] {
        let manifest = format!(
            "Main-Class: App\r\nclass-path: {class_path}\r\n\r\nName: x\r\nClass-Path: b/\r\n"
        );
        pack(&sandbox, "app.jar", "app", &manifest);
        agrees_with_java(&sandbox, expected);
    }
}

#[test]
fn a_multi_release_jar_gives_the_newest_that_the_jdk_can_run() {
    let sandbox = project();
    for (file, version) in
        [("b/Lib.class", 11), ("c/Lib.class", 9), ("c/r.txt", 9), ("b/r.txt", 99)]
    {
        let copy = format!("a/META-INF/versions/{version}/{}", &file[2..]);
        sandbox.write(&copy, fs::read(sandbox.path(file)).unwrap());
    }
    pack(&sandbox, "app.jar", "app", "Main-Class: App\nClass-Path: a.jar\n");
    for (manifest, expected) in
        [("Multi-Release: TRUE\n", "b,c"), ("Multi-Release: false\n", "a,a")]
    {
        pack(&sandbox, "a.jar", "a", manifest);
        agrees_with_java(&sandbox, expected);
    }
}

#[test]
fn two_different_classes_of_one_name_are_refused_among_the_inputs() {
    let sandbox = project();
    for (jar, folder) in [("a.jar", "a"), ("copy.jar", "a"), ("b.jar", "b")] {
        pack(&sandbox, jar, folder, "");
    }
    for inputs in ["app a b", "app a.jar b.jar", "app a b.jar", "src lib-src a", ". --main App"] {
        if inputs.starts_with('.') {
            ["src", "lib-src"]
                .iter()
                .for_each(|folder| fs::remove_dir_all(sandbox.path(folder)).unwrap());
        }
        let report = sandbox.json(&format!("verify {inputs}"));
        assert_eq!(codes(&report), ["E0204"], "{inputs}: {report}");
    }
    for inputs in
        ["app a a.jar copy.jar", "app a --classpath b", "app --classpath a.jar --classpath b"]
    {
        assert_eq!(violated(&sandbox.json(&format!("verify {inputs} -- a,a"))), "", "{inputs}");
    }
}

#[test]
fn a_new_source_in_another_package_is_noticed() {
    let source = "class A { public static void main(String[] args) { assert p.K.get() == 1; } }";
    let sandbox = Sandbox::with("src/A.java", source);
    let library =
        |n| format!("package p; public class K {{ public static int get() {{ return {n}; }} }}");
    sandbox.write("K.java", library(1));
    sandbox.run("javac", "--release 17 -d out K.java");
    sandbox.basl("verify src/A.java --classpath out").expect(0);
    sandbox.write("src/p/K.java", library(2));
    sandbox.basl("verify src/A.java --classpath out").expect(1);
}

/// `javac` copies a constant into the class that uses it.
#[test]
fn cached_classes_follow_the_contents_of_the_class_path() {
    let source = "class A { public static void main(String[] args) { assert Limit.MOST == 7; } }";
    let sandbox = Sandbox::with("src/A.java", source);
    pack(&sandbox, "via.jar", "empty", "Class-Path: out/\n");
    for (most, code) in [(7, 0), (8, 1)] {
        sandbox.write("Limit.java", format!("class Limit {{ static final int MOST = {most}; }}"));
        sandbox.run("javac", "--release 17 -d out Limit.java");
        let class = File::open(sandbox.path("out/Limit.class")).unwrap();
        class.set_modified(std::time::UNIX_EPOCH).unwrap();
        for entry in ["out", "via.jar"] {
            sandbox.basl(&format!("verify src/A.java --classpath {entry}")).expect(code);
        }
    }
}
