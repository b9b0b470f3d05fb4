//! Programs that lean on the JDK and on libraries.

use std::fs;

use super::{compare, summary};
use crate::examples::verify;
use crate::measure::{BASL, Bench};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches");
/// How long a driver may take, in seconds.
const PATIENCE: u32 = 60;

/// Copies the sources in a folder, and gives each class with its source.
pub fn copy(bench: &Bench, folder: &str) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for entry in fs::read_dir(format!("{FOLDER}/{folder}")).unwrap() {
        let path = entry.unwrap().path();
        if let Some(name) = path.file_name().unwrap().to_str().unwrap().strip_suffix(".java") {
            all.push((name.to_owned(), fs::read_to_string(&path).unwrap()));
        }
    }
    all.sort();
    all.iter().for_each(|(name, source)| bench.write(&format!("{name}.java"), source));
    all
}

pub fn compile(bench: &Bench, flags: &str, programs: &[(String, String)]) {
    let files: String = programs.iter().map(|(name, _)| format!(" {name}.java")).collect();
    bench.median(1, "javac", &format!("-g -proc:none -d classes{flags}{files}"));
}

/// One search, beside the same with many objects that it leaves alone, made before any thread or after one.
pub fn heap(bench: &Bench) {
    compile(bench, "", &copy(bench, "java"));
    for when in ["", " beside-a-thread"] {
        let with = |count| verify(bench, 3, "--no-slice", &format!("Untouched -- {count}{when}"));
        let bare = with(0);
        println!("  no objects{when}: {}", summary(&bare));
        for count in [10_000, 500_000] {
            compare(&format!("{count} objects{when}"), &bare, &with(count));
        }
    }
}

/// The smallest programs, from their class files.
pub fn hello(bench: &Bench) {
    for statement in ["System.out.println(\"Hello\")", "System.out.printf(\"%5.2f%n\", 1.5)"] {
        let source =
            format!("class Hello {{ public static void main(String[] args) {{ {statement}; }} }}");
        bench.write("Hello.java", &source);
        bench.median(1, "javac", "-g Hello.java");
        println!("  {statement}: {}", bench.median(5, BASL, "verify Hello.class"));
    }
}

/// A program for each shortcut, beside the JDK's bytecode.
pub fn shortcuts(bench: &Bench) {
    let programs = copy(bench, "java/shortcuts");
    compile(bench, "", &programs);
    for (name, _) in &programs {
        let modelled = verify(bench, 3, "", name);
        println!("  {name}: {}", summary(&modelled));
        let bytecode = verify(bench, 1, "--timeout 3 --without models", name);
        compare("without models", &modelled, &bytecode);
    }
}

/// Each driver's first line says what it violates, and its second which jars it needs.
pub fn libraries(bench: &Bench) {
    let (mut right, mut wrong, drivers) = (0, 0, copy(bench, "libraries"));
    for driver @ (name, source) in &drivers {
        let header = |at, prefix| source.lines().nth(at).unwrap().strip_prefix(prefix).unwrap();
        let jars = header(1, "// jars: ").split(' ').map(|jar| format!("/usr/share/java/{jar}"));
        let class_path = jars.collect::<Vec<_>>().join(":");
        compile(bench, &format!(" -cp {class_path}"), std::slice::from_ref(driver));
        let words = format!("verify classes/{name}.class --classpath {class_path}");
        let (measure, report) = bench.json(1, &format!("{words} --timeout {PATIENCE}"));
        let mut results = report["results"].as_array().unwrap().iter();
        let violated = results.find(|result| result["verdict"] == "violated");
        let found = violated.map_or("nothing", |result| result["property"].as_str().unwrap());
        let verdict = report["verdict"].as_str().unwrap();
        match (verdict, found == header(0, "// violates: ")) {
            ("unknown", _) => {}
            (_, true) => right += 1,
            (_, false) => wrong += 1,
        }
        println!("  {name}: {verdict}, {measure}");
    }
    println!("  {right} right and {wrong} wrong of {}", drivers.len());
}
